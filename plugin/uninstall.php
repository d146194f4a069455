<?php
/**
 * Removes the connection and the plugin's settings. Request posts and their meta are evidence, and stay.
 *
 * @package CT_Scan
 */

defined( 'WP_UNINSTALL_PLUGIN' ) || exit;

// Deleting a spare copy must not disconnect a must-use one.
if ( defined( 'CT_SCAN_PLUGIN_FILE' ) && dirname( CT_SCAN_PLUGIN_FILE ) !== __DIR__ ) {
	return;
}

$ct_scan_clean_site = static function (): void {
	global $wpdb;

	delete_option( 'ct_scan_connection' );
	delete_option( 'ct_scan_no_service' );
	delete_option( 'ct_scan_wp_mail' );
	delete_transient( 'ct_scan_form' );
	delete_transient( 'ct_scan_handover_tried' );
	wp_clear_scheduled_hook( 'ct_scan_hand_over' );
	$wpdb->query( $wpdb->prepare( "DELETE FROM {$wpdb->options} WHERE option_name LIKE %s", $wpdb->esc_like( 'ct_scan_nonce_' ) . '%' ) );

	foreach ( wp_roles()->role_objects as $role ) {
		foreach ( preg_grep( '/^ct_scan_(view|review|manage)$/', array_keys( $role->capabilities ) ) as $capability ) {
			$role->remove_cap( $capability );
		}
	}
};

if ( ! is_multisite() ) {
	$ct_scan_clean_site();
	return;
}
foreach ( get_sites( 'fields=ids&number=0' ) as $ct_scan_site_id ) {
	switch_to_blog( $ct_scan_site_id );
	$ct_scan_clean_site();
	restore_current_blog();
}
