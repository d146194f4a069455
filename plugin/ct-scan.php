<?php
/**
 * Plugin Name:       ct-scan
 * Description:       Offer consent-first website checks from this site, and run the queue from wp-admin.
 * Version:           0.3.0
 * Requires at least: 6.1
 * Requires PHP:      7.4
 * License:           GPL-2.0-or-later
 * Text Domain:       ct-scan
 * Domain Path:       /languages
 * Update URI:        false
 *
 * @package CT_Scan
 */

namespace CT_Scan;

defined( 'ABSPATH' ) || exit;

// A must-use copy and a normal one may both be installed. The first to load serves.
if ( defined( 'CT_SCAN_PLUGIN_FILE' ) ) {
	return;
}
define( 'CT_SCAN_PLUGIN_FILE', __FILE__ );

spl_autoload_register(
	static function ( string $name ): void {
		if ( preg_match( '/^CT_Scan\\\\(\w+)$/', $name, $match ) ) {
			$file = __DIR__ . '/includes/class-' . strtolower( strtr( $match[1], '_', '-' ) ) . '.php';
			if ( is_file( $file ) ) {
				require $file;
			}
		}
	}
);
require __DIR__ . '/build/class-contract.php';
require __DIR__ . '/includes/functions.php';

// Only hooks are added here: a page without the form must cost no query, call or asset.
Translations::register();
add_filter( 'user_has_cap', array( Capabilities::class, 'grant' ) );
add_action( 'init', array( Form::class, 'register' ) );
add_action( 'enqueue_block_editor_assets', array( Form::class, 'translate_editor' ) );

add_action( 'rest_api_init', array( Admin_Routes::class, 'register' ) );
add_action( 'rest_api_init', array( Worker_Routes::class, 'register' ) );
add_action( 'rest_api_init', array( Mail_Route::class, 'register' ) );
add_action( 'rest_api_init', array( Form::class, 'register_route' ) );

// Ahead of the many plugins that turn visitors away from wp-admin on this hook.
add_action( 'admin_init', array( Customer_Pages::class, 'serve' ), PHP_INT_MIN );
add_action( 'admin_init', array( Post_Deletion::class, 'serve' ), PHP_INT_MIN );

add_action( 'init', array( Own_Form::class, 'register_post_type' ), 99 );
add_action( 'template_redirect', array( Form::class, 'guard_cache' ) );
add_action( 'ct_promo_request_ready', array( Handover::class, 'begin' ), 10, 2 );
add_action( 'ct_scan_hand_over', array( Handover::class, 'retry' ) );
// WordPress's own daily task, which empties the trash.
add_action( 'wp_scheduled_delete', array( Handover::class, 'delete_expired' ) );
register_deactivation_hook( __FILE__, array( Handover::class, 'unschedule' ) );

add_action( 'admin_menu', array( Admin_Screens::class, 'add_menu' ) );
add_action( 'admin_notices', array( Admin_Screens::class, 'print_waiting_notice' ) );
add_filter( 'plugin_action_links_' . plugin_basename( __FILE__ ), array( Admin_Screens::class, 'add_plugin_link' ) );
add_action( 'admin_post_ct_scan_connection', array( Connection_Actions::class, 'handle' ) );

add_action( 'admin_init', array( Privacy::class, 'suggest_policy' ) );
add_action( 'admin_init', array( Privacy::class, 'look_for_service' ) );
add_action( 'admin_post_ct_scan_no_service', array( Privacy::class, 'do_without_service' ) );
add_action( 'admin_notices', array( Privacy::class, 'print_notice' ) );
// Late, because WordPress stops at the first that fails, and these do when the service is down.
add_filter( 'wp_privacy_personal_data_exporters', array( Privacy::class, 'add_exporter' ), 99 );
add_filter( 'wp_privacy_personal_data_erasers', array( Privacy::class, 'add_eraser' ), 99 );
// Each ahead of WordPress's own, which ends the request and packs the file.
add_filter( 'wp_privacy_personal_data_erasure_page', array( Erasure_Mail::class, 'remember' ), 9, 5 );
add_action( 'wp_privacy_personal_data_export_file', array( Privacy_Exporter::class, 'restore_backslashes' ), 0 );
add_filter( 'user_erasure_fulfillment_email_content', array( Erasure_Mail::class, 'tell' ), 99, 2 );
add_action( 'wp_privacy_personal_data_erased', array( Erasure_Mail::class, 'forget' ), 99 );

add_filter( 'site_status_tests', array( Site_Health::class, 'add_tests' ) );
add_action( 'wp_ajax_health-check-ct-scan-cache', array( Site_Health::class, 'answer_cache_test' ) );
