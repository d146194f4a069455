<?php
/**
 * Calls to the service.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

use WP_Error;

final class Service {

	/**
	 * Calls a bridge route.
	 *
	 * @param array<string, mixed> $input The route's body.
	 * @return array<string, mixed>|WP_Error An error from the service has `status` in its data.
	 */
	public static function ask( string $route, array $input, Caller $caller, int $timeout, ?Connection $connection = null ) {
		$body     = wp_json_encode( $input, JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES );
		$response = self::send_signed( 'POST', "/bridge/$route", $body, $caller, $timeout, $connection );
		return self::read( $response, Contract::BRIDGE_ANSWERS[ $route ] );
	}

	/**
	 * @param array<string, mixed>|WP_Error $response As from wp_remote_request().
	 * @param string[]                      $keys     What a good answer has.
	 * @return array<string, mixed>|WP_Error
	 */
	public static function read( $response, array $keys ) {
		if ( is_wp_error( $response ) ) {
			return $response;
		}

		$status = (int) wp_remote_retrieve_response_code( $response );
		$answer = json_decode( wp_remote_retrieve_body( $response ), true );
		if ( 200 === $status && is_array( $answer ) && ! array_diff( $keys, array_keys( $answer ) ) ) {
			return $answer;
		}
		if ( $status >= 400 && is_string( $answer['code'] ?? null ) && is_string( $answer['message'] ?? null ) ) {
			return new WP_Error( $answer['code'], $answer['message'], compact( 'status' ) + $answer );
		}
		return new WP_Error( 'not_the_service', sprintf( 'HTTP %d', $status ), array( 'answered' => $status ) );
	}

	/**
	 * @param string        $path After the API's prefix, with its query.
	 * @param string|Upload $body JSON, or a file.
	 * @return array<string, mixed>|WP_Error As from wp_remote_request().
	 */
	public static function send_signed( string $method, string $path, $body, Caller $caller, int $timeout, ?Connection $connection = null ) {
		$connection ??= Connection::current();
		if ( is_wp_error( $connection ) ) {
			return $connection;
		}
		$timestamp = (string) time();
		$nonce     = bin2hex( random_bytes( 16 ) );
		$digest    = $body instanceof Upload ? $body->digest : hash( 'sha256', $body );
		$signature = $connection->sign( 'ct-scan-bridge', $timestamp, $nonce, $method, Contract::API_PREFIX . $path, $caller->context, $digest );
		$site      = array(
			'address'   => Connection::site_address(),
			'pages_url' => Customer_Pages::url(),
			'locale'    => Language::of_site(),
		);
		$headers   = array(
			'content-type'   => 'application/json',
			'x-ct-timestamp' => $timestamp,
			'x-ct-nonce'     => $nonce,
			'x-ct-signature' => $signature,
			'x-ct-contract'  => (string) Contract::VERSION,
			'x-ct-context'   => $caller->context,
			'x-ct-site'      => base64_encode( wp_json_encode( $site ) ),
		);
		if ( '' !== $caller->languages ) {
			$headers['accept-language'] = $caller->languages;
		}
		if ( ! $body instanceof Upload ) {
			return self::send( $connection, $method, $path, $headers, $body, $timeout );
		}
		$headers['content-type']     = 'application/octet-stream';
		$headers['x-ct-body-sha256'] = $digest;
		return $body->send(
			$connection->url . Contract::API_PREFIX . $path,
			static fn( string $bytes ) => self::send( $connection, $method, $path, $headers, $bytes, $timeout )
		);
	}

	/**
	 * Not wp_safe_remote_request(): the service is often on loopback, and only an administrator names it.
	 *
	 * @param array<string, string> $headers Sent as they are.
	 * @return array<string, mixed>|WP_Error As from wp_remote_request().
	 */
	public static function send( Connection $connection, string $method, string $path, array $headers, string $body, int $timeout ) {
		$response = wp_remote_request(
			$connection->url . Contract::API_PREFIX . $path,
			compact( 'method', 'headers', 'body', 'timeout' ) + array(
				'redirection' => 0,
				'user-agent'  => 'ct-scan-bridge',
			)
		);
		if ( ! is_wp_error( $response ) ) {
			return $response;
		}
		$code = 'http_request_not_executed' === $response->get_error_code() ? 'blocked_by_wordpress' : 'service_unreachable';
		return new WP_Error( $code, $response->get_error_message() );
	}
}
