<?php
/**
 * Joins WordPress's privacy tools to the service's.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

use WP_Error;

final class Privacy {

	/** The service asks each of its providers before it answers. */
	private const TIMEOUT_SECONDS = 50;

	/** An administrator's word that no service holds this site's checks. Also the action that gives it. */
	private const NO_SERVICE = 'ct_scan_no_service';

	/**
	 * @param array<string, mixed> $exporters By slug.
	 * @return array<string, mixed>
	 */
	public static function add_exporter( array $exporters ): array {
		$exporters['ct-scan'] = array(
			'exporter_friendly_name' => __( 'Website checks', 'ct-scan' ),
			'callback'               => array( Privacy_Exporter::class, 'export' ),
		);
		return $exporters;
	}

	/**
	 * @param array<string, mixed> $erasers By slug.
	 * @return array<string, mixed>
	 */
	public static function add_eraser( array $erasers ): array {
		$erasers['ct-scan'] = array(
			'eraser_friendly_name' => __( 'Website checks', 'ct-scan' ),
			'callback'             => array( Privacy_Eraser::class, 'erase' ),
		);
		return $erasers;
	}

	public static function suggest_policy(): void {
		$paragraphs = array(
			__( 'When you ask for a website check, we store your name, your email address, the address of the website, the terms that you accepted and your typed signature. We also record when you confirmed the request, how you proved control of the website, and each request that we sent to it. We use these to carry out the check, to send you the report, and to show later that we had your permission.', 'ct-scan' ),
			__( 'If you sign for regular checks, we store the result of each, and the period of the signed record starts when they end. If we invite you to sign, we store your name, your email address and your websites until 90 days after the invitation, or the checks that you signed for, would have ended. If you decline or ask for erasure, we keep a fingerprint of your address so that we do not invite you again.', 'ct-scan' ),
			__( 'We use your IP address only to limit how many requests one visitor can make, and do not store it with your request.', 'ct-scan' ),
			__( 'A request that you never confirm is deleted after 30 days. Findings and reports are deleted 366 days after a request is closed. The signed record is kept for six years, to establish or defend legal claims. Any of these may be kept for longer during a dispute.', 'ct-scan' ),
			__( 'Once you have confirmed a request, you can download its data from its status page. You can also ask us for a copy of all your data, or to erase it. Erasing stops any check that is under way, and removes the findings and reports. The signed record of a confirmed request stays until its time is up, and we will tell you when that is.', 'ct-scan' ),
		);
		$advice     = sprintf(
			'<p class="privacy-policy-tutorial">%s</p>',
			esc_html__( 'These are the default periods. Change them if you have set longer ones, and name those who host your ct-scan service and deliver its mail.', 'ct-scan' )
		);
		$link       = sprintf( '<a href="%s">%s</a>', esc_url( Customer_Pages::url() . '/privacy' ), esc_html__( 'Everything that a website check stores, and for how long', 'ct-scan' ) );
		wp_add_privacy_policy_content( __( 'Website checks', 'ct-scan' ), $advice . wpautop( implode( "\n\n", array_map( 'esc_html', $paragraphs ) ) . "\n\n$link" ) );
	}

	/**
	 * A site without a connection may have had one: neither release 0.2.0 nor wp-config.php leaves a trace.
	 *
	 * @return Connection|WP_Error|null Null only if an administrator has said that there is no service.
	 */
	public static function connection() {
		return ! self::is_named() && get_option( self::NO_SERVICE ) ? null : Connection::current();
	}

	/** On every admin page, because a connection in wp-config.php comes without a hook. */
	public static function look_for_service(): void {
		if ( get_option( self::NO_SERVICE ) && self::is_named() ) {
			delete_option( self::NO_SERVICE );
		}
	}

	public static function do_without_service(): void {
		check_admin_referer( self::NO_SERVICE );
		if ( ! Capabilities::user_may_connect() ) {
			wp_die( esc_html__( 'Sorry, you are not allowed to do that.', 'ct-scan' ), 403 );
		}
		update_option( self::NO_SERVICE, true, false );
		wp_safe_redirect( wp_get_referer() ? wp_get_referer() : admin_url(), 303 );
		exit;
	}

	/** The tools themselves say only that an error occurred. */
	public static function print_notice(): void {
		$is_tool = in_array( $GLOBALS['pagenow'] ?? '', array( 'export-personal-data.php', 'erase-personal-data.php' ), true );
		if ( ! $is_tool || ! is_wp_error( Connection::current() ) ) {
			return;
		}
		if ( null === self::connection() ) {
			printf( '<div class="notice notice-info"><p>%s</p></div>', esc_html__( 'Exports and erasures ask no ct-scan service, because an administrator said that none holds this site’s website checks. Connecting one ends that.', 'ct-scan' ) );
			return;
		}
		printf( '<div class="notice notice-warning"><p>%s</p>', esc_html__( 'Exports and erasures cannot finish, because this site is not connected to a ct-scan service, and one may still hold its website checks. An administrator can connect it, or say that there is none.', 'ct-scan' ) );
		if ( Capabilities::user_may_connect() ) {
			printf(
				'<form method="post" action="%s">%s<p><a class="button button-primary" href="%s">%s</a> <button class="button" name="action" value="%s"%s>%s</button></p></form>',
				esc_url( admin_url( 'admin-post.php' ) ),
				wp_nonce_field( self::NO_SERVICE, '_wpnonce', true, false ),
				esc_url( Connection_Page::url() ),
				esc_html__( 'Connect', 'ct-scan' ),
				esc_attr( self::NO_SERVICE ),
				disabled( self::is_named(), true, false ),
				esc_html__( 'No service holds any', 'ct-scan' )
			);
		}
		echo '</div>';
	}

	/**
	 * Calls one of the service's privacy routes as the signed-in user.
	 *
	 * @param array<string, string> $input The route's body.
	 * @param string[]              $keys  What a good answer has.
	 * @return array<string, mixed>|WP_Error
	 */
	public static function ask( string $route, array $input, array $keys = array( 'subject', 'tables', 'providers' ) ) {
		$response = Service::send_signed( 'POST', "/admin/privacy/$route", wp_json_encode( $input ), Caller::user(), self::TIMEOUT_SECONDS );
		return Service::read( $response, $keys );
	}

	private static function is_named(): bool {
		$connection = Connection::current();
		return ! is_wp_error( $connection ) || 'not_connected' !== $connection->get_error_code();
	}
}
