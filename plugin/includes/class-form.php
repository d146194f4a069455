<?php
/**
 * The first step of the request form, as a block and as a shortcode.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

final class Form {

	private const TRANSIENT     = 'ct_scan_form';
	private const STYLE         = 'ct-scan-form';
	private const STYLE_FILE    = 'block/style.css';
	private const EDITOR_SCRIPT = 'ct-scan-form-editor';

	/** A failure is remembered too, so that a silent service delays one visitor and not each. */
	private const CACHE_SECONDS   = 60;
	private const TIMEOUT_SECONDS = 2;
	/** Anyone can put a new `?lang=` into an address. */
	private const MAX_CACHED = 24;

	public static function register(): void {
		// Registering a script makes WordPress set up all of its own, which costs a feed two queries.
		if ( is_admin() ) {
			Assets::register_style( self::STYLE, self::STYLE_FILE );
			Assets::register_script( self::EDITOR_SCRIPT, 'build/block/editor.js', array( 'wp-api-fetch', 'wp-block-editor', 'wp-blocks', 'wp-components', 'wp-element', 'wp-i18n', 'wp-server-side-render' ) );
		}
		// block.json names no front-end style, because classic themes would load it on every page.
		register_block_type( dirname( CT_SCAN_PLUGIN_FILE ) . '/block', array( 'render_callback' => array( self::class, 'render_block' ) ) );
		add_shortcode( 'ct_scan_form', array( self::class, 'render_shortcode' ) );
	}

	public static function translate_editor(): void {
		$messages = Translations::locale_data();
		if ( null !== $messages ) {
			wp_add_inline_script( self::EDITOR_SCRIPT, sprintf( 'wp.i18n.setLocaleData( %s, "ct-scan" );', wp_json_encode( $messages, JSON_HEX_TAG ) ), 'before' );
		}
	}

	/** For the block's language control. Whoever may write a page may ask. */
	public static function register_route(): void {
		register_rest_route(
			Contract::REST_NAMESPACE,
			'/form-languages',
			array(
				'methods'             => 'GET',
				'permission_callback' => static fn(): bool => current_user_can( 'edit_posts' ) || current_user_can( 'edit_pages' ),
				'callback'            => static fn(): array => self::fragment( '' )['languages'] ?? array(),
			)
		);
	}

	/** @param array<string, mixed> $attributes The block's. */
	public static function render_block( array $attributes = array() ): string {
		return self::render( get_block_wrapper_attributes( array( 'class' => 'ct-scan-form' ) ), $attributes['language'] ?? '' );
	}

	/** @param array<string, string>|string $attributes WordPress before 6.5 gives an empty text for none. */
	public static function render_shortcode( $attributes = array() ): string {
		$given = (array) $attributes;
		return self::render( 'class="ct-scan-form"', $given['language'] ?? $given['lang'] ?? '' );
	}

	/** A classic theme renders the form after the headers have gone, too late to keep its outage out of a cache. */
	public static function guard_cache(): void {
		$post = get_queried_object();
		if ( $post instanceof \WP_Post && ( has_block( 'ct-scan/form', $post ) || has_shortcode( $post->post_content, 'ct_scan_form' ) ) && ! self::fragment( '' )['open'] ) {
			Raw_Output::forbid_caching();
		}
	}

	public static function forget(): void {
		delete_transient( self::TRANSIENT );
	}

	private static function render( string $attributes, string $language ): string {
		Assets::register_style( self::STYLE, self::STYLE_FILE );
		wp_enqueue_style( self::STYLE );
		$form = self::fragment( $language );
		if ( ! $form['open'] ) {
			// A page cache would go on saying so long after the form is back.
			Raw_Output::forbid_caching();
		}
		if ( isset( $form['language'], $form['direction'] ) ) {
			$attributes .= sprintf( ' lang="%s" dir="%s"', esc_attr( $form['language'] ), esc_attr( $form['direction'] ) );
		}
		return sprintf( '<div %s>%s</div>', $attributes, $form['html'] ?? Translations::for_visitor( Language::of_page( $language ), static fn(): string => self::unavailable() ) );
	}

	/** @return array<string, mixed> The answer of the `form` route, or only that it is not `open`. */
	private static function fragment( string $language ): array {
		$input  = array( 'pages_url' => Customer_Pages::url() );
		$wishes = Language::of_page( $language );
		$cache  = get_transient( self::TRANSIENT );
		if ( ! isset( $cache['forms'] ) || $cache['pages_url'] !== $input['pages_url'] ) {
			$cache = $input + array(
				'until' => time() + self::CACHE_SECONDS,
				'forms' => array(),
			);
		}
		$form = $cache['forms'][ $wishes ] ?? $cache['failure'] ?? null;
		if ( null !== $form ) {
			return $form;
		}

		$form = Service::ask( 'form', $input, Caller::site( $wishes ), self::TIMEOUT_SECONDS );
		if ( is_wp_error( $form ) ) {
			$form             = array( 'open' => false );
			$cache['failure'] = $form;
			$cache['until']   = time() + self::CACHE_SECONDS;
		} elseif ( count( $cache['forms'] ) < self::MAX_CACHED ) {
			$cache['forms'][ $wishes ] = $form;
		} else {
			return $form;
		}
		set_transient( self::TRANSIENT, $cache, max( 1, $cache['until'] - time() ) );
		return $form;
	}

	private static function unavailable(): string {
		$text = esc_html__( 'Website checks are unavailable for the moment. Please try again later.', 'ct-scan' );
		if ( current_user_can( Capabilities::MANAGE ) ) {
			$text .= sprintf( ' <a href="%s">%s</a>', esc_url( Connection_Page::url() ), esc_html__( 'Check the connection', 'ct-scan' ) );
		}
		return sprintf( '<div class="notice" role="status">%s</div>', $text );
	}
}
