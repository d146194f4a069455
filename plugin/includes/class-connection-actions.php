<?php
/**
 * What the buttons of the connection page do.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

use WP_Error;

final class Connection_Actions {

	public const ACTION = 'ct_scan_connection';

	/** The service waits 20 for the mail server. */
	private const TEST_MAIL_SECONDS = 25;

	public static function handle(): void {
		check_admin_referer( self::ACTION );
		$task       = sanitize_key( $_POST['task'] ?? '' );
		$is_allowed = current_user_can( Capabilities::MANAGE )
			&& ( ! in_array( $task, array( 'connect', 'disconnect' ), true ) || self::user_may_change_connection() )
			&& ( 'join' !== $task || Capabilities::user_may_connect() );
		if ( ! $is_allowed ) {
			wp_die( esc_html__( 'Sorry, you are not allowed to do that.', 'ct-scan' ), 403 );
		}

		$outcome = self::perform( $task );
		$notice  = is_wp_error( $outcome ) ? array( 'error', $outcome->get_error_message() ) : array( 'success', $outcome );
		set_transient( self::notice_name(), $notice, MINUTE_IN_SECONDS );
		wp_safe_redirect( Connection_Page::url(), 303 );
		exit;
	}

	public static function user_may_change_connection(): bool {
		return Capabilities::user_may_connect() && ! Connection::is_in_config();
	}

	/** @return string[]|null The kind and the text of this user's last outcome, once. */
	public static function take_notice(): ?array {
		$notice = get_transient( self::notice_name() );
		delete_transient( self::notice_name() );
		return is_array( $notice ) ? $notice : null;
	}

	/** @return string|WP_Error */
	private static function perform( string $task ) {
		switch ( $task ) {
			case 'connect':
				return self::connect( is_string( $_POST['connection'] ?? null ) ? wp_unslash( $_POST['connection'] ) : '' );
			case 'disconnect':
				// If the service is down, it is enough that this site loses the key.
				Diagnosis::set_connected( false );
				Connection::forget();
				return __( 'Disconnected. The service keeps every request.', 'ct-scan' );
			case 'join':
				Form::forget();
				return Diagnosis::set_connected( true ) ?? __( 'This site is connected, and acts on the service’s real requests.', 'ct-scan' );
			case 'take_over':
				Form::forget();
				$hello = ( Capabilities::user_may_connect() ? Diagnosis::set_connected( true ) : null ) ?? Diagnosis::hello( true );
				return is_wp_error( $hello ) ? $hello : __( 'New links for customers now lead to this site.', 'ct-scan' );
			case 'mail':
				// The page that follows tests the connection, which tells the service.
				Mail_Route::set_enabled( isset( $_POST['wp_mail'] ) );
				return __( 'Mail setting saved.', 'ct-scan' );
			case 'test_mail':
				return self::test_mail();
			case 'hand_over':
				Handover::retry();
				return Handover::waiting()
					? new WP_Error( 'still_waiting', __( 'The service has not taken them all yet.', 'ct-scan' ) )
					: __( 'Nothing is waiting any more.', 'ct-scan' );
			case 'dismiss_refused':
				Handover::dismiss_refused();
				return __( 'The list is cleared. The posts are kept.', 'ct-scan' );
			default:
				return new WP_Error( 'unknown_task', __( 'Sorry, you are not allowed to do that.', 'ct-scan' ) );
		}
	}

	/**
	 * Saves only what works, so that a slip never replaces a good connection.
	 *
	 * @return string|WP_Error
	 */
	private static function connect( string $text ) {
		$connection = Connection::parse( $text );
		if ( is_wp_error( $connection ) ) {
			return $connection;
		}
		$hello = Diagnosis::set_connected( true, $connection ) ?? Diagnosis::hello( false, $connection );
		if ( is_wp_error( $hello ) ) {
			/* translators: 1: the service's address, 2: what is wrong. */
			return new WP_Error( $hello->get_error_code(), sprintf( __( 'Could not connect to %1$s, so nothing was changed. %2$s', 'ct-scan' ), $connection->url, $hello->get_error_message() ) );
		}
		$connection->save();
		return __( 'Connected. Now add the “Website check form” block to a page.', 'ct-scan' );
	}

	/** @return string|WP_Error */
	private static function test_mail() {
		$response = Service::send_signed( 'POST', '/admin/mail/test', '{}', Caller::user(), self::TEST_MAIL_SECONDS );
		$result   = Service::read( $response, array( 'to', 'state', 'fault' ) );
		if ( is_wp_error( $result ) ) {
			return new WP_Error( $result->get_error_code(), Diagnosis::explain( $result ) );
		}
		$texts = array(
			/* translators: 1: an email address. */
			'accepted' => __( 'A test mail to %1$s was accepted. See that it arrives.', 'ct-scan' ),
			/* translators: 1: an email address, 2: what a mail server said. */
			'failed'   => __( 'The test mail to %1$s failed. %2$s', 'ct-scan' ),
			/* translators: 1: an email address. */
			'waiting'  => __( 'The test mail to %1$s has had no answer yet. Reload this page in a minute.', 'ct-scan' ),
		);
		$text  = sprintf( $texts[ $result['state'] ], $result['to'], $result['fault'] );
		return 'accepted' === $result['state'] ? $text : new WP_Error( 'test_mail', $text );
	}

	private static function notice_name(): string {
		return 'ct_scan_notice_' . get_current_user_id();
	}
}
