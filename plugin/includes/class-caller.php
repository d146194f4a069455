<?php
/**
 * On whose behalf a call to the service is made.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

final class Caller {

	private const MAX_CHAIN_BYTES = 2048;

	/** The context header's value. */
	public string $context;

	/** Accept-Language's value. */
	public string $languages;

	private function __construct( ?array $user, string $visitor, string $languages ) {
		$this->languages = $languages;
		$this->context   = base64_encode( wp_json_encode( compact( 'user', 'visitor' ) ) );
	}

	public static function site( string $languages = '' ): self {
		return new self( null, '', $languages );
	}

	public static function visitor( ?string $languages = null ): self {
		return new self( null, self::address_chain(), $languages ?? Language::of_browser() );
	}

	public static function user(): self {
		return new self( Capabilities::acting_user(), self::address_chain(), Language::of_user() );
	}

	/** The service decides which hops to trust, from the right. So an overlong chain loses its left end. */
	private static function address_chain(): string {
		if ( wp_doing_cron() ) {
			return '';
		}
		$hops  = array_filter( array( $_SERVER['HTTP_X_FORWARDED_FOR'] ?? '', $_SERVER['REMOTE_ADDR'] ?? '' ) );
		$chain = preg_replace( '/[^\x20-\x7e]/', '?', implode( ', ', wp_unslash( $hops ) ) );
		if ( strlen( $chain ) <= self::MAX_CHAIN_BYTES ) {
			return $chain;
		}
		return ltrim( (string) strstr( substr( $chain, -self::MAX_CHAIN_BYTES ), ',' ), ', ' );
	}
}
