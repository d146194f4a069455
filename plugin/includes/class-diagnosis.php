<?php
/**
 * Tests the connection, and words what is wrong for an administrator.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

use WP_Error;

final class Diagnosis {

	private const TIMEOUT_SECONDS = 5;

	/**
	 * Also tells the service where this site's pages and mail route are.
	 *
	 * @return array<string, mixed>|WP_Error The answer of `hello`, or an explained fault.
	 */
	public static function hello( bool $take_over = false, ?Connection $connection = null ) {
		$input  = array(
			'pages_url' => Customer_Pages::url(),
			'mail_url'  => Mail_Route::is_enabled() ? Mail_Route::url() : null,
			'take_over' => $take_over,
		);
		$answer = Service::ask( 'hello', $input, Caller::user(), self::TIMEOUT_SECONDS, $connection );
		return is_wp_error( $answer ) ? new WP_Error( $answer->get_error_code(), self::explain( $answer ) ) : $answer;
	}

	/** Whether the service may have had the call, and so may still act on it. Only a failure to connect rules that out. */
	public static function may_have_arrived( WP_Error $fault ): bool {
		return 'service_unreachable' === $fault->get_error_code()
			&& ! preg_match( '/cURL error (5|6|7|35|60):|(Resolving|Connection) timed? ?out|(Failed|unable) to connect/i', $fault->get_error_message() );
	}

	/** Tells the service that this site may act, or no longer may. Gives an explained fault. */
	public static function set_connected( bool $connected, ?Connection $connection = null ): ?WP_Error {
		$answer = Service::ask( 'connect', compact( 'connected' ), Caller::user(), self::TIMEOUT_SECONDS, $connection );
		return is_wp_error( $answer ) ? new WP_Error( $answer->get_error_code(), self::explain( $answer ) ) : null;
	}

	public static function explain( WP_Error $fault ): string {
		$data = (array) $fault->get_error_data();
		switch ( $fault->get_error_code() ) {
			case 'service_unreachable':
				if ( self::may_have_arrived( $fault ) ) {
					/* translators: %s: a network error. */
					return sprintf( __( 'The service took the call, but did not answer in time. It may be busy or restarting. (%s)', 'ct-scan' ), $fault->get_error_message() );
				}
				/* translators: %s: a network error. */
				return sprintf( __( 'The service cannot be reached from this server. Check that it is running and that no firewall is in the way. (%s)', 'ct-scan' ), $fault->get_error_message() );
			case 'blocked_by_wordpress':
				return __( 'WordPress blocks the call, because WP_HTTP_BLOCK_EXTERNAL is set. Add the service’s host to WP_ACCESSIBLE_HOSTS in wp-config.php.', 'ct-scan' );
			case 'not_the_service':
				if ( $data['answered'] >= 300 && $data['answered'] < 400 ) {
					return __( 'The service’s address answers with a redirect, which is never followed. Connect with the final address, usually the one with https://.', 'ct-scan' );
				}
				/* translators: %d: an HTTP status code. */
				return sprintf( __( 'Something other than ct-scan answered at the service’s address (HTTP %d). Check the address, and any proxy in front of the service.', 'ct-scan' ), $data['answered'] );
			case 'auth_invalid':
				return __( 'The service does not accept this key. Run “ct-scan connect wordpress” again and use the new string.', 'ct-scan' );
			case 'clock_skew':
				/* translators: %s: a length of time, such as "10 mins". */
				return sprintf( __( 'The clocks of this server and the service are %s apart. Set both from a time server.', 'ct-scan' ), human_time_diff( (int) ( $data['server_time'] ?? 0 ) ) );
			case 'contract_mismatch':
				/* translators: 1: a version number, 2: the service's own message. */
				return sprintf( __( 'The plugin (contract version %1$d) and the service come from releases that cannot work together. Update the older one. (%2$s)', 'ct-scan' ), Contract::VERSION, $fault->get_error_message() );
			default:
				return $fault->get_error_message();
		}
	}
}
