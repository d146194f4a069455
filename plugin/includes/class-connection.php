<?php
/**
 * Where the service is, and the key that signs calls to it.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

use WP_Error;

final class Connection {

	private const OPTION = 'ct_scan_connection';

	public string $url;
	private string $key;

	private function __construct( string $url, string $key ) {
		$this->url = $url;
		$this->key = $key;
	}

	/** @return self|WP_Error */
	public static function current() {
		$text = self::constant( 'CT_SCAN_CONNECTION' );
		if ( null !== $text ) {
			return self::parse( $text );
		}
		if ( self::is_in_config() ) {
			return self::of( self::constant( 'CT_SCAN_SERVICE_URL' ), self::constant( 'CT_SCAN_BRIDGE_KEY' ) );
		}
		$saved = get_option( self::OPTION );
		if ( ! is_array( $saved ) ) {
			return new WP_Error( 'not_connected', __( 'This site is not connected to a ct-scan service yet.', 'ct-scan' ) );
		}
		return self::of( $saved['url'] ?? null, $saved['key'] ?? null );
	}

	public static function is_in_config(): bool {
		return null !== ( self::constant( 'CT_SCAN_CONNECTION' ) ?? self::constant( 'CT_SCAN_SERVICE_URL' ) ?? self::constant( 'CT_SCAN_BRIDGE_KEY' ) );
	}

	/**
	 * Reads what `ct-scan connect wordpress` prints, also when a terminal wrapped it or other text surrounds it.
	 *
	 * @return self|WP_Error
	 */
	public static function parse( string $text ) {
		// Words that follow the string decode to noise after the closing brace.
		$is_found = preg_match( '/ctscan1_(eyJ[\w-]+)/', (string) preg_replace( '/[\s\x{200b}]+/u', '', $text ), $encoded )
			&& preg_match( '/^\{(?:"(?:[^"\\\\]|\\\\.)*+"|[:,])*+\}/', (string) base64_decode( strtr( $encoded[1], '-_', '+/' ) ), $json );
		$parts    = $is_found ? json_decode( $json[0], true ) : null;
		if ( ! is_array( $parts ) ) {
			return new WP_Error( 'connection_invalid', __( 'That is not a whole connection string. Copy the entire line that starts with ctscan1_.', 'ct-scan' ) );
		}
		return self::of( $parts['url'] ?? null, $parts['key'] ?? null );
	}

	/** As an array, because options.php shows every option that is a plain string. */
	public function save(): void {
		update_option( self::OPTION, get_object_vars( $this ), false );
		Form::forget();
	}

	public static function forget(): void {
		delete_option( self::OPTION );
		Form::forget();
	}

	/** Where this WordPress is installed. It is read past the filters with which plugins vary it by language. */
	public static function site_address(): string {
		if ( is_multisite() ) {
			return 'http://' . get_site()->domain . get_site()->path;
		}
		return defined( 'WP_SITEURL' ) ? WP_SITEURL : wp_load_alloptions()['siteurl'] ?? site_url();
	}

	public function sign( string ...$lines ): string {
		return hash_hmac( 'sha256', implode( "\n", $lines ), $this->key );
	}

	/** Keeps the key out of debugging tools' dumps. */
	public function __debugInfo(): array {
		return array( 'url' => $this->url );
	}

	/**
	 * @param mixed $url The service's address.
	 * @param mixed $key The text of its bridge key file.
	 * @return self|WP_Error
	 */
	private static function of( $url, $key ) {
		if ( ! is_string( $url ) || ! preg_match( '~^https?://[^\s/?#@]+(/[^\s?#]*)?$~i', trim( $url ) ) ) {
			return new WP_Error( 'connection_invalid', __( 'The service’s address is missing, or is not a plain http:// or https:// address.', 'ct-scan' ) );
		}
		if ( ! is_string( $key ) || ! preg_match( '/^[\x21-\x7e]{32,512}$/', trim( $key ) ) ) {
			return new WP_Error( 'connection_invalid', __( 'The bridge key is missing, or is not 32 to 512 visible ASCII characters.', 'ct-scan' ) );
		}
		return new self( untrailingslashit( trim( $url ) ), trim( $key ) );
	}

	/** A network shares wp-config.php, yet one site's admins must not see another's queue: NAME_2 is for site 2. */
	private static function constant( string $name ): ?string {
		$own = $name . '_' . get_current_blog_id();
		if ( defined( $own ) ) {
			return (string) constant( $own );
		}
		return defined( $name ) && is_main_site() ? (string) constant( $name ) : null;
	}
}
