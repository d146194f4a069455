<?php
/**
 * Tests for Tools > Site Health.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

final class Site_Health {

	/** An idle worker calls at least every 300 seconds. */
	private const WORKER_SILENCE_SECONDS = 10 * MINUTE_IN_SECONDS;
	private const QUEUE_AGE_SECONDS      = 15 * MINUTE_IN_SECONDS;
	private const PROBE_TIMEOUT_SECONDS  = 5;

	/**
	 * @param array<string, array> $tests WordPress's tests, `direct` and `async`.
	 * @return array<string, array>
	 */
	public static function add_tests( array $tests ): array {
		$direct = array( 'connection' => __( 'ct-scan connection', 'ct-scan' ) );
		if ( ! is_wp_error( Connection::current() ) ) {
			$direct['workers'] = __( 'ct-scan workers', 'ct-scan' );
			$direct['queue']   = __( 'ct-scan queue', 'ct-scan' );

			$tests['async']['ct_scan_cache'] = array(
				'label'             => __( 'ct-scan pages and caches', 'ct-scan' ),
				'test'              => 'ct-scan-cache',
				'async_direct_test' => array( self::class, 'test_cache' ),
			);
		}
		foreach ( $direct as $name => $label ) {
			$tests['direct'][ "ct_scan_$name" ] = array(
				'label' => $label,
				'test'  => array( self::class, "test_$name" ),
			);
		}
		return $tests;
	}

	public static function test_connection(): array {
		$hello = self::hello();
		if ( is_wp_error( $hello ) ) {
			$status = in_array( $hello->get_error_code(), array( 'not_connected', 'other_site' ), true ) ? 'recommended' : 'critical';
			return self::result( 'connection', $status, __( 'This site has no working connection to ct-scan', 'ct-scan' ), $hello->get_error_message() );
		}
		$warnings = self::connection_warnings( $hello );
		$waiting  = count( Handover::waiting() );
		if ( $waiting > 0 ) {
			$warnings[] = Connection_Page::waiting_text( $waiting );
		}
		if ( Handover::refused() ) {
			$warnings[] = Connection_Page::refused_text();
		}
		$fault = self::mail_fault( $hello );
		if ( null !== $fault ) {
			return self::result( 'connection', 'critical', __( 'ct-scan cannot send mail', 'ct-scan' ), $fault, ...$warnings );
		}
		return $warnings
			? self::result( 'connection', 'recommended', __( 'The connection to ct-scan needs attention', 'ct-scan' ), ...$warnings )
			: self::result( 'connection', 'good', __( 'This site is connected to ct-scan', 'ct-scan' ), __( 'The service answers, and accepts this site’s key.', 'ct-scan' ) );
	}

	public static function test_workers(): array {
		$hello = self::hello();
		if ( is_wp_error( $hello ) ) {
			return self::result( 'workers', 'recommended', __( 'ct-scan’s workers could not be checked', 'ct-scan' ), $hello->get_error_message() );
		}
		return ( $hello['worker_seen_seconds_ago'] ?? INF ) > self::WORKER_SILENCE_SECONDS
			? self::result( 'workers', 'critical', __( 'No ct-scan worker is running', 'ct-scan' ), self::workers_text( $hello ), __( 'No proof is checked and no website is scanned until one runs. Start one with “ct-scan worker”.', 'ct-scan' ) )
			: self::result( 'workers', 'good', __( 'A ct-scan worker is running', 'ct-scan' ), self::workers_text( $hello ) );
	}

	public static function test_queue(): array {
		$hello = self::hello();
		if ( is_wp_error( $hello ) ) {
			return self::result( 'queue', 'recommended', __( 'ct-scan’s queue could not be checked', 'ct-scan' ), $hello->get_error_message() );
		}
		return ( $hello['queue_age_seconds'] ?? 0 ) > self::QUEUE_AGE_SECONDS
			? self::result( 'queue', 'recommended', __( 'Website checks are waiting too long', 'ct-scan' ), self::queue_text( $hello ), __( 'Check that a worker is running, or add another.', 'ct-scan' ) )
			: self::result( 'queue', 'good', __( 'Website checks start promptly', 'ct-scan' ), self::queue_text( $hello ) );
	}

	/** Asks twice, as a signed-out visitor, for a customer page that is never the same. */
	public static function test_cache(): array {
		$first  = self::probe();
		$second = null === $first ? null : self::probe();
		if ( null === $second ) {
			return self::result( 'cache', 'recommended', __( 'Customers’ pages could not be checked', 'ct-scan' ), __( 'This site could not load its own wp-admin/admin-post.php as a visitor. If a password or firewall guards wp-admin, exempt that file: customers’ links lead there.', 'ct-scan' ) );
		}
		return $first === $second
			? self::result( 'cache', 'critical', __( 'A cache serves stale copies of customers’ pages', 'ct-scan' ), __( 'Customers may see an old status, or someone else’s. Exclude wp-admin/admin-post.php from your page cache and CDN.', 'ct-scan' ) )
			: self::result( 'cache', 'good', __( 'Customers’ pages are not cached', 'ct-scan' ), __( 'Two visits in a row each got a fresh page.', 'ct-scan' ) );
	}

	public static function answer_cache_test(): void {
		check_ajax_referer( 'health-check-site-status' );
		if ( ! current_user_can( 'view_site_health_checks' ) ) {
			wp_send_json_error( null, 403 );
		}
		wp_send_json_success( self::test_cache() );
	}

	/**
	 * @param array<string, mixed> $hello The service's answer.
	 * @return string[]
	 */
	public static function connection_warnings( array $hello ): array {
		$warnings = array();
		if ( ! $hello['enabled'] ) {
			$warnings[] = __( 'The service is paused or switched off, so no check runs.', 'ct-scan' );
		}
		if ( 'local' === $hello['mail_transport'] ) {
			$warnings[] = __( 'Customers get no mail yet. Give the service a mail server, or let it send through this site.', 'ct-scan' );
		}
		if ( $hello['mail']['flooded'] ?? false ) {
			$warnings[] = __( 'The form is being flooded, so most confirmation mails are held back. A reserve is kept for real visitors.', 'ct-scan' );
		}
		$digest = $hello['mail']['digest'] ?? null;
		if ( $digest['is_missed'] ?? false ) {
			$warnings[] = 'no_address' === $digest['state']
				? __( 'Nobody gets the digest with your sites’ news. Enter your team’s address under Website checks > Settings.', 'ct-scan' )
				/* translators: %s: what a mail server said. */
				: sprintf( __( 'The last digest with your sites’ news may not have reached you. %s', 'ct-scan' ), $digest['fault'] );
		}
		if ( Customer_Pages::url() !== $hello['registered_pages_url'] ) {
			/* translators: %s: a web address. */
			$warnings[] = sprintf( __( 'Links in customers’ mail lead to another address: %s. That is as it should be if two sites share the service.', 'ct-scan' ), explode( '/wp-admin/', $hello['registered_pages_url'] )[0] );
		}
		return $warnings;
	}

	/** @param array<string, mixed> $hello The service's answer. */
	public static function mail_fault( array $hello ): ?string {
		$failing = $hello['mail']['failing'] ?? null;
		if ( null === $failing ) {
			return null;
		}
		/* translators: 1: a length of time, 2: what a mail server said. */
		return sprintf( __( 'The last mail failed, %1$s ago, and none has left since. Mend the cause, then send a test mail. (%2$s)', 'ct-scan' ), human_time_diff( (int) strtotime( $failing['at'] ) ), $failing['fault'] );
	}

	/** @param array<string, mixed> $hello The service's answer. */
	public static function workers_text( array $hello ): string {
		if ( null === $hello['worker_seen_seconds_ago'] ) {
			return __( 'No worker has called the service yet.', 'ct-scan' );
		}
		/* translators: %s: a length of time. */
		return sprintf( __( 'A worker last called %s ago.', 'ct-scan' ), self::duration( $hello['worker_seen_seconds_ago'] ) );
	}

	/** @param array<string, mixed> $hello The service's answer. */
	public static function queue_text( array $hello ): string {
		if ( null === $hello['queue_age_seconds'] ) {
			return __( 'No check is waiting for a worker.', 'ct-scan' );
		}
		/* translators: %s: a length of time. */
		return sprintf( __( 'The oldest check has waited %s.', 'ct-scan' ), self::duration( $hello['queue_age_seconds'] ) );
	}

	private static function duration( int $seconds ): string {
		return human_time_diff( time() - $seconds );
	}

	/** @return array<string, mixed>|\WP_Error One call serves all of a site's tests. */
	private static function hello() {
		static $answers = array();

		return $answers[ get_current_blog_id() ] ??= Diagnosis::hello();
	}

	private static function probe(): ?string {
		$response = wp_remote_get(
			Customer_Pages::url() . Customer_Pages::PROBE_PATH,
			array(
				'timeout'     => self::PROBE_TIMEOUT_SECONDS,
				'redirection' => 0,
				// WordPress's own filter and default for calls to itself.
				'sslverify'   => apply_filters( 'https_local_ssl_verify', false ),
			)
		);
		return json_decode( wp_remote_retrieve_body( $response ), true )['ct_scan_probe'] ?? null;
	}

	private static function result( string $name, string $status, string $label, string ...$paragraphs ): array {
		return array(
			'test'        => "ct_scan_$name",
			'status'      => $status,
			'label'       => $label,
			'description' => '<p>' . implode( '</p><p>', array_map( 'esc_html', $paragraphs ) ) . '</p>',
			'actions'     => sprintf( '<p><a href="%s">%s</a></p>', esc_url( Connection_Page::url() ), esc_html__( 'Open the connection page', 'ct-scan' ) ),
			'badge'       => array(
				'label' => __( 'Website checks', 'ct-scan' ),
				'color' => 'blue',
			),
		);
	}
}
