<?php
/**
 * The languages that this site asks the service for. The service picks the first that it has.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

final class Language {

	private const MAX_HEADER_BYTES = 256;

	/**
	 * The address's `?lang=`, then the author's choice, then the page's locale, which multilingual plugins set.
	 * Never the browser's: a page cache gives one copy to everybody.
	 */
	public static function of_page( string $chosen = '' ): string {
		$wishes = array( $_GET['lang'] ?? '', $chosen, get_locale() );
		return implode( ', ', array_unique( array_filter( array_map( array( self::class, 'tag' ), $wishes ) ) ) );
	}

	public static function of_browser(): string {
		$header = substr( wp_unslash( $_SERVER['HTTP_ACCEPT_LANGUAGE'] ?? '' ), 0, self::MAX_HEADER_BYTES );
		return preg_replace( '/[^\w,;=.* -]/', '', $header );
	}

	public static function of_user(): string {
		return self::tag( get_user_locale() );
	}

	/** As it is set, which no multilingual plugin's filter has changed for this request. */
	public static function of_site(): string {
		$locale = get_option( 'WPLANG' );
		if ( false === $locale ) {
			$locale = is_multisite() ? get_site_option( 'WPLANG' ) : ( defined( 'WPLANG' ) ? WPLANG : $GLOBALS['wp_local_package'] ?? '' );
		}
		$tag = self::tag( $locale );
		return '' === $tag ? 'en-US' : $tag;
	}

	/** @param mixed $given A tag or a locale. Anything else gives an empty text. */
	private static function tag( $given ): string {
		$is_tag = is_string( $given ) && preg_match( '/^[a-z]{2,3}([_-][a-z0-9]{2,8}){0,3}$/iD', trim( $given ) );
		return $is_tag ? strtr( trim( $given ), '_', '-' ) : '';
	}
}
