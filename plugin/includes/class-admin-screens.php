<?php
/**
 * The menu, and the page that the admin screens’ script fills.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

final class Admin_Screens {

	private const SLUG = 'ct-scan';

	public static function add_menu(): void {
		$title = __( 'Website checks', 'ct-scan' );
		$hook  = add_menu_page( $title, $title, Capabilities::VIEW, self::SLUG, array( self::class, 'render' ), 'dashicons-shield', 58 );
		add_action( "load-$hook", array( self::class, 'load' ) );

		add_submenu_page( self::SLUG, $title, __( 'Overview', 'ct-scan' ), Capabilities::VIEW, self::SLUG );
		$views = array(
			'clients'  => __( 'Clients', 'ct-scan' ),
			'sites'    => __( 'Sites', 'ct-scan' ),
			'queue'    => __( 'Queue', 'ct-scan' ),
			'care'     => __( 'Care reports', 'ct-scan' ),
			'policy'   => __( 'Policy', 'ct-scan' ),
			'holds'    => __( 'Holds', 'ct-scan' ),
			'privacy'  => __( 'Privacy', 'ct-scan' ),
			'settings' => __( 'Settings', 'ct-scan' ),
		);
		foreach ( $views as $view => $label ) {
			add_submenu_page( self::SLUG, $label, $label, 'privacy' === $view ? Capabilities::MANAGE : Capabilities::VIEW, self::view_link( $view ) );
		}
		add_submenu_page( self::SLUG, __( 'Connection to ct-scan', 'ct-scan' ), __( 'Connection', 'ct-scan' ), Capabilities::MANAGE, Connection_Page::SLUG, array( Connection_Page::class, 'render' ) );
	}

	public static function load(): void {
		add_action( 'admin_enqueue_scripts', array( self::class, 'enqueue' ) );
		add_filter( 'submenu_file', array( self::class, 'current_submenu' ) );
	}

	public static function enqueue(): void {
		Assets::register_script( 'ct-scan-admin', 'build/admin/index.js' );
		Assets::register_style( 'ct-scan-admin', is_rtl() ? 'build/admin/index-rtl.css' : 'build/admin/index.css' );
		wp_enqueue_script( 'ct-scan-admin' );
		wp_enqueue_style( 'ct-scan-admin' );
	}

	public static function current_submenu(): string {
		$view = sanitize_key( $_GET['view'] ?? '' );
		$view = 'request' === $view ? 'queue' : $view;
		$view = in_array( $view, array( 'site', 'findings', 'advisories' ), true ) ? 'sites' : $view;
		$view = in_array( $view, array( 'client', 'import', 'proofs' ), true ) ? 'clients' : $view;
		return in_array( $view, array( 'sites', 'clients', 'care', 'queue', 'policy', 'holds', 'privacy', 'settings' ), true ) ? self::view_link( $view ) : self::SLUG;
	}

	public static function render(): void {
		$config = array(
			'mode'          => 'wordpress',
			'restRoot'      => rest_url(),
			'nonce'         => wp_create_nonce( 'wp_rest' ),
			'nonceUrl'      => admin_url( 'admin-ajax.php?action=rest-nonce' ),
			'connectionUrl' => Connection_Page::url(),
			'connected'     => ! is_wp_error( Connection::current() ),
			'user'          => Capabilities::acting_user(),
			'locale'        => determine_locale(),
			'localeData'    => Translations::locale_data(),
		);
		// With JSON_HEX_AMP, because esc_attr() leaves alone what already looks like an entity.
		printf( '<div id="ct-scan-admin" data-config="%s"></div>', esc_attr( wp_json_encode( $config, JSON_HEX_AMP ) ) );
		printf( '<noscript><p>%s</p></noscript>', esc_html__( 'These screens need JavaScript.', 'ct-scan' ) );
	}

	public static function print_waiting_notice(): void {
		if ( ! current_user_can( Capabilities::VIEW ) ) {
			return;
		}
		$count = count( Handover::retry_if_due() );
		if ( 0 === $count || Connection_Page::SLUG === ( $GLOBALS['plugin_page'] ?? '' ) ) {
			return;
		}
		printf(
			'<div class="notice notice-warning"><p>%s %s</p></div>',
			esc_html( Connection_Page::waiting_text( $count ) ),
			current_user_can( Capabilities::MANAGE ) ? sprintf( '<a href="%s">%s</a>', esc_url( Connection_Page::url() ), esc_html__( 'Check the connection', 'ct-scan' ) ) : ''
		);
	}

	/**
	 * @param array<string, string> $links Under the plugin's name in the list of plugins.
	 * @return array<string, string>
	 */
	public static function add_plugin_link( array $links ): array {
		return array( 'connection' => sprintf( '<a href="%s">%s</a>', esc_url( Connection_Page::url() ), esc_html__( 'Connection', 'ct-scan' ) ) ) + $links;
	}

	private static function view_link( string $view ): string {
		return 'admin.php?page=' . self::SLUG . "&view=$view";
	}
}
