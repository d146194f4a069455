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

	private const HAD_SERVICE = 'ct_scan_had_service';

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

	/** @return Connection|WP_Error|null Null only if nothing says that this site ever had a service. */
	public static function connection_for( string $email ) {
		if ( self::is_named() || get_option( self::HAD_SERVICE ) ) {
			return Connection::current();
		}
		// It may have been disconnected before this release.
		$posts = Subject_Posts::find( $email );
		if ( is_wp_error( $posts ) || ! array_filter( $posts, array( Subject_Posts::class, 'has_request' ) ) ) {
			return null;
		}
		self::remember_service();
		return Connection::current();
	}

	/** On every admin page, because a connection in wp-config.php comes and goes without a hook. */
	public static function look_for_service(): void {
		if ( ! get_option( self::HAD_SERVICE ) && self::is_named() ) {
			self::remember_service();
		}
	}

	public static function remember_service(): void {
		update_option( self::HAD_SERVICE, true );
	}

	/** The tools themselves say only that an error occurred. */
	public static function print_notice(): void {
		$is_tool = in_array( $GLOBALS['pagenow'] ?? '', array( 'export-personal-data.php', 'erase-personal-data.php' ), true );
		if ( $is_tool && get_option( self::HAD_SERVICE ) && is_wp_error( Connection::current() ) ) {
			printf(
				'<div class="notice notice-warning"><p>%s</p></div>',
				esc_html__( 'Exports and erasures cannot finish, because this site is no longer connected to the ct-scan service that holds its website checks. Connect it again under Website checks. If that service and its data are gone for good, deactivate the ct-scan plugin.', 'ct-scan' )
			);
		}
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
