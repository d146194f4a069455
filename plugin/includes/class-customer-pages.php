<?php
/**
 * The service’s pages for customers, on this site’s domain and without its theme.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

final class Customer_Pages {

	/** Answered here, differently each time, so that Site Health can tell whether a cache repeats it. */
	public const PROBE_PATH = '/cache-probe';

	private const TIMEOUT_SECONDS = 20;
	/** Far above what any page takes; the service has the exact limit. */
	private const MAX_FIELDS_BYTES = 128 * 1024;

	/** Hosts and cache plugins leave wp-admin uncached. A page's path is appended to this. */
	public static function url(): string {
		return admin_url( 'admin-post.php' ) . '?action=ct_scan&path=';
	}

	/** There is no WordPress nonce: the form is cached for everyone, and a link's token is its own proof. */
	public static function serve(): void {
		if ( 'admin-post.php' !== ( $GLOBALS['pagenow'] ?? '' ) || 'ct_scan' !== ( $_GET['action'] ?? '' ) ) {
			return;
		}
		Raw_Output::forbid_caching();
		Raw_Output::drop_buffers();
		header( 'Referrer-Policy: no-referrer' );
		header( 'X-Robots-Tag: noindex' );

		$visit = self::read_visit();
		if ( self::PROBE_PATH === $visit['path'] ) {
			wp_send_json( array( 'ct_scan_probe' => wp_generate_uuid4() ) );
		}
		$page = Service::ask( 'page', $visit, Caller::visitor(), self::TIMEOUT_SECONDS );
		if ( is_wp_error( $page ) ) {
			$status = $page->get_error_data()['status'] ?? 503;
			self::fail( in_array( $status, array( 400, 413, 422 ), true ) ? 400 : 503, 'POST' === $visit['method'] && Diagnosis::may_have_arrived( $page ) );
		}

		foreach ( $page['headers'] as $name => $value ) {
			header( "$name: $value" );
		}
		// The service lets a browser keep a step of a form, for its Back button.
		if ( 'POST' !== $visit['method'] ) {
			header( 'Cache-Control: ' . Raw_Output::CACHE_CONTROL );
		}
		// Last, because PHP turns the status into 302 when it sees a Location.
		status_header( $page['status'] );
		echo base64_decode( $page['body_base64'] );
		exit;
	}

	/** @return array<string, string> The body of the `page` route. */
	private static function read_visit(): array {
		$method = $_SERVER['REQUEST_METHOD'];
		if ( ! in_array( $method, array( 'GET', 'HEAD', 'POST' ), true ) ) {
			header( 'Allow: GET, HEAD, POST' );
			self::fail( 405 );
		}

		$path  = '';
		$query = array();
		foreach ( explode( '&', wp_unslash( $_SERVER['QUERY_STRING'] ?? '' ) ) as $pair ) {
			if ( 0 === strpos( $pair, 'path=' ) ) {
				// A path that was appended with its own query brings the first field along.
				list( $path, $query[] ) = explode( '?', substr( $pair, strlen( 'path=' ) ), 2 ) + array( '', '' );
			} elseif ( 0 !== strpos( $pair, 'action=' ) ) {
				$query[] = $pair;
			}
		}

		$fields = 'POST' === $method
			? (string) file_get_contents( 'php://input', false, null, 0, self::MAX_FIELDS_BYTES + 1 )
			: implode( '&', array_filter( $query ) );
		if ( 'POST' === $method ) {
			// Of a POST's address, only the language is read.
			$fields = implode( '&', array_merge( array( $fields ), preg_grep( '/^lang=/', $query ) ) );
		}
		if ( strlen( $fields ) > self::MAX_FIELDS_BYTES ) {
			self::fail( 413 );
		}
		return array(
			'pages_url' => self::url(),
			'method'    => 'POST' === $method ? 'POST' : 'GET',
			'path'      => '' === $path ? '/' : rawurldecode( $path ),
			// JSON cannot carry arbitrary bytes, and the escaped form means the same.
			'fields'    => preg_replace_callback( '/[\x80-\xff]+/', static fn( array $bytes ): string => rawurlencode( $bytes[0] ), $fields ),
		);
	}

	/** Ends the request. Visitors are never told where the service is, or why it failed. */
	private static function fail( int $status, bool $may_be_done = false ): void {
		// The service, which knows the language of a link's holder, is what failed.
		$wishes = sanitize_key( $_GET['lang'] ?? '' ) . ',' . Language::of_browser();
		Translations::for_visitor( $wishes, static fn( string $language ) => self::show_failure( $status, $may_be_done, $language ) );
	}

	private static function show_failure( int $status, bool $may_be_done, string $language ): void {
		if ( $may_be_done ) {
			$title = __( 'We cannot tell whether that went through', 'ct-scan' );
			$text  = __( 'Our system did not answer in time. In a few minutes, please look for an email from us, or open your link again, before you repeat this step.', 'ct-scan' );
		} elseif ( 503 === $status ) {
			header( 'Retry-After: 60' );
			$title = __( 'Website checks are unavailable for the moment', 'ct-scan' );
			$text  = __( 'We could not complete this step. Please reload this page in a few minutes: links that we emailed you will work again.', 'ct-scan' );
		} else {
			$title = __( 'We could not read that request', 'ct-scan' );
			$text  = __( 'Please go back and try again. If you followed a link from an email, check that it is complete.', 'ct-scan' );
		}
		wp_die( sprintf( '<main lang="%s"><h1>%s</h1><p>%s</p></main>', esc_attr( $language ), esc_html( $title ), esc_html( $text ) ), esc_html( $title ), array( 'response' => $status ) );
	}
}
