<?php
/**
 * The contract’s admin routes, relayed with the acting user.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

use WP_Error;
use WP_REST_Request;

final class Admin_Routes {

	/** A large export takes the longest. */
	private const TIMEOUT_SECONDS = 50;

	private const WORDPRESS_PARAMETERS = array( 'rest_route', '_locale', '_wpnonce' );

	public static function register(): void {
		foreach ( Contract::ADMIN_ROUTES as $route ) {
			register_rest_route(
				Contract::REST_NAMESPACE,
				'/admin' . $route['pattern'],
				array(
					'methods'             => $route['method'],
					'permission_callback' => static fn( WP_REST_Request $request ): bool => self::has_nonce( $request ) && Capabilities::user_may( $route['capability'] ),
					'callback'            => static fn( WP_REST_Request $request ) => self::relay( $route, $request ),
				)
			);
		}
	}

	/** WordPress asks for the nonce only of a caller who is signed in by cookie. */
	private static function has_nonce( WP_REST_Request $request ): bool {
		$nonce = $request->get_header( 'x-wp-nonce' ) ?? $request->get_query_params()['_wpnonce'] ?? null;
		return is_string( $nonce ) && wp_verify_nonce( $nonce, 'wp_rest' );
	}

	/**
	 * @param array<string, mixed> $route An entry of the contract.
	 * @return Relayed_Response|WP_Error
	 */
	private static function relay( array $route, WP_REST_Request $request ) {
		$method = $route['method'];
		$path   = $route['path'];
		// Built from the contract's path, so that nothing else of the caller's path is ever signed.
		foreach ( $request->get_url_params() as $name => $value ) {
			$path = str_replace( '{' . $name . '}', $value, $path );
		}
		$parameters = array_diff_key( $request->get_query_params(), array_flip( self::WORDPRESS_PARAMETERS ) );
		$query      = http_build_query( $parameters, '', '&', PHP_QUERY_RFC3986 );
		$text       = 'POST' === $method ? (string) $request->get_body() : '';
		$body       = $route['upload'] ? Upload::of( $request ) : $text;
		if ( is_wp_error( $body ) ) {
			return $body;
		}

		$response = Service::send_signed( $method, '/admin' . $path . ( '' === $query ? '' : "?$query" ), $body, Caller::user(), self::TIMEOUT_SECONDS );
		if ( 'POST' === $method && 0 !== strpos( $path, '/drafts/' ) ) {
			// The kill switch and the settings show in the form. A draft, stored as one types, does not.
			Form::forget();
		}
		return is_wp_error( $response ) ? self::failure( $method, $response ) : new Relayed_Response( $response );
	}

	private static function failure( string $method, WP_Error $fault ): WP_Error {
		if ( 'POST' === $method && Diagnosis::may_have_arrived( $fault ) ) {
			return new WP_Error( 'no_answer', __( 'The service did not answer in time, so this may have been done, or may still be. Check before you try again.', 'ct-scan' ), array( 'status' => 504 ) );
		}
		return new WP_Error( $fault->get_error_code(), Diagnosis::explain( $fault ), array( 'status' => 503 ) );
	}
}
