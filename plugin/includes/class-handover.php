<?php
/**
 * Gives a signed request post to the service: at once, or as soon as it answers again.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

use WP_Error;
use WP_Post;

final class Handover {

	/** These do not start with `_ct_`, so they are never taken for evidence. */
	public const SUBMISSION_KEY = '_ctscan_submission';
	private const WAITING_KEY   = '_ctscan_waiting';
	private const REFUSED_KEY   = '_ctscan_refused_later';
	private const EXPIRY_KEY    = '_ctscan_delete_at';

	public const WAITING    = 'waiting_for_service';
	public const NOT_QUEUED = 'not_queued';

	private const CRON_HOOK       = 'ct_scan_hand_over';
	private const TRIED_TRANSIENT = 'ct_scan_handover_tried';
	private const RETRY_SECONDS   = 60;
	private const TIMEOUT_SECONDS = 5;
	/** After this long a round starts no further call, and leaves the rest to the next. */
	private const ROUND_SECONDS = 10;

	/**
	 * Handles `ct_promo_request_ready`. Other people's code fires it, so the arguments may be anything.
	 *
	 * @param mixed $request_id The post's id.
	 * @param mixed $fields     `target`, `name`, `email` and `referrer`.
	 */
	public static function begin( $request_id, $fields = array() ): void {
		$post = is_numeric( $request_id ) && $request_id > 0 ? get_post( (int) $request_id ) : null;
		if ( null === $post ) {
			_doing_it_wrong( 'ct_promo_request_ready', esc_html__( 'The first argument must be the id of a saved request post.', 'ct-scan' ), '0.1.0' );
			return;
		}
		self::hand_over( $post, (array) $fields );
	}

	/**
	 * @param array<string, mixed> $fields As given to the action.
	 * @return WP_Error|null Why the request will never be queued. Null if it is, or is waiting.
	 */
	public static function hand_over( WP_Post $post, array $fields ): ?WP_Error {
		if ( metadata_exists( 'post', $post->ID, '_ct_scan_job_id' ) ) {
			return null;
		}
		// A copy is kept before anything is sent: neither a crash nor a later edit changes what was signed.
		if ( ! metadata_exists( 'post', $post->ID, self::WAITING_KEY ) ) {
			// Not wp_json_encode(), which would repair bytes that are not UTF-8.
			$copy = json_encode( self::acceptance( $post, $fields ) );
			if ( false === $copy || ! add_post_meta( $post->ID, self::WAITING_KEY, wp_slash( $copy ), true ) ) {
				return self::refuse( $post->ID, new WP_Error( 'evidence_not_saved', __( 'The acceptance could not be saved.', 'ct-scan' ) ) );
			}
			self::record( $post->ID, array( 'status' => self::WAITING ) );
		}
		self::schedule();

		$fault = self::send( $post->ID, Caller::visitor() );
		return null !== $fault && self::is_final( $fault ) ? $fault : null;
	}

	public static function retry(): void {
		$waiting = self::waiting();
		if ( ! $waiting ) {
			return;
		}
		self::schedule();
		set_transient( self::TRIED_TRANSIENT, true, self::RETRY_SECONDS );
		$deadline = time() + self::ROUND_SECONDS;
		foreach ( $waiting as $post_id ) {
			$fault = self::send( $post_id, Caller::site() );
			if ( null !== $fault && self::is_final( $fault ) && 'trash' !== get_post_status( $post_id ) ) {
				// Its signer was told that it had worked, so an admin has to hear that it has not.
				update_post_meta( $post_id, self::REFUSED_KEY, 1 );
			}
			// One that the service keeps putting off must not hold up the others; silence ends the round.
			if ( time() >= $deadline || ( null !== $fault && ! isset( $fault->get_error_data()['status'] ) ) ) {
				return;
			}
		}
	}

	/**
	 * For sites where WP-Cron does not run.
	 *
	 * @return int[] Those that are still waiting afterwards.
	 */
	public static function retry_if_due(): array {
		$waiting = self::waiting();
		if ( ! $waiting || get_transient( self::TRIED_TRANSIENT ) ) {
			return $waiting;
		}
		self::retry();
		return self::waiting();
	}

	/** @return int[] Post ids, oldest first. */
	public static function waiting(): array {
		return self::marked( self::WAITING_KEY );
	}

	/** @return int[] Those that waited, and were then refused. */
	public static function refused(): array {
		return self::marked( self::REFUSED_KEY );
	}

	public static function dismiss_refused(): void {
		delete_post_meta_by_key( self::REFUSED_KEY );
	}

	/** A refused acceptance authorized nothing, so it goes as a request that was never confirmed does. */
	public static function delete_expired(): void {
		foreach ( self::marked( self::EXPIRY_KEY ) as $post_id ) {
			$delete_at = (int) get_post_meta( $post_id, self::EXPIRY_KEY, true );
			// The action may have been fired for some other post, or again and with success.
			$is_refused = Own_Form::POST_TYPE === get_post_type( $post_id ) && self::NOT_QUEUED === get_post_meta( $post_id, '_ct_scan_status', true ) && ! metadata_exists( 'post', $post_id, '_ct_scan_job_id' );
			if ( $is_refused && $delete_at > 0 && $delete_at <= time() ) {
				wp_delete_post( $post_id, true );
			}
		}
	}

	/** @return int[] */
	private static function marked( string $key ): array {
		global $wpdb;
		// WP_Query would hide a post whose type or status is not registered at the moment.
		return array_map( 'intval', $wpdb->get_col( $wpdb->prepare( "SELECT DISTINCT post_id FROM {$wpdb->postmeta} WHERE meta_key = %s ORDER BY post_id", $key ) ) );
	}

	public static function unschedule(): void {
		wp_clear_scheduled_hook( self::CRON_HOOK );
	}

	private static function schedule(): void {
		if ( ! wp_next_scheduled( self::CRON_HOOK ) ) {
			wp_schedule_single_event( time() + self::RETRY_SECONDS, self::CRON_HOOK );
		}
	}

	/** Needs no lock: however often a `submission` arrives, the service makes one request of it. */
	private static function send( int $post_id, Caller $caller ): ?WP_Error {
		$copy = json_decode( (string) get_post_meta( $post_id, self::WAITING_KEY, true ), true );
		if ( ! is_array( $copy ) ) {
			return null;
		}
		$copy['meta'] = (object) $copy['meta'];
		// Moving a waiting post to the trash withdraws it.
		$copy['post']['status'] = (string) get_post_status( $post_id );

		$answer = Service::ask( 'acceptance', $copy, $caller, self::TIMEOUT_SECONDS );
		if ( ! is_wp_error( $answer ) ) {
			self::record( $post_id, wp_array_slice_assoc( $answer, array_merge( Contract::BRIDGE_ANSWERS['acceptance'], array( 'continue_url' ) ) ) );
			delete_post_meta( $post_id, '_ct_scan_status_detail' );
			delete_post_meta( $post_id, self::WAITING_KEY );
			return null;
		}
		if ( self::is_final( $answer ) ) {
			return self::refuse( $post_id, $answer );
		}
		self::record( $post_id, array( 'status_detail' => $answer->get_error_code() ) );
		return $answer;
	}

	/** A 413 is about the copy, which never gets smaller. */
	private static function is_final( WP_Error $fault ): bool {
		return in_array( $fault->get_error_data()['status'] ?? null, array( 413, 422 ), true );
	}

	private static function refuse( int $post_id, WP_Error $fault ): WP_Error {
		self::record(
			$post_id,
			array(
				'status'        => self::NOT_QUEUED,
				'status_detail' => $fault->get_error_code(),
			)
		);
		update_post_meta( $post_id, self::EXPIRY_KEY, time() + Contract::UNCONFIRMED_DAYS * DAY_IN_SECONDS );
		delete_post_meta( $post_id, self::WAITING_KEY );
		return $fault;
	}

	/** @param array<string, int|string> $values Meta, without the keys' prefix. */
	private static function record( int $post_id, array $values ): void {
		foreach ( $values as $name => $value ) {
			update_post_meta( $post_id, "_ct_scan_$name", wp_slash( $value ) );
		}
	}

	/**
	 * @param array<string, mixed> $fields As given to the action.
	 * @return array<string, mixed> The body of the `acceptance` route.
	 */
	private static function acceptance( WP_Post $post, array $fields ): array {
		$as_text = static fn( $value ): string => is_scalar( $value ) ? (string) $value : '';

		$meta = array();
		foreach ( preg_grep( '/^_ct_/', array_keys( get_post_meta( $post->ID ) ) ) as $key ) {
			$meta[ $key ] = array_map( $as_text, get_post_meta( $post->ID, $key ) );
		}
		$names = array_fill_keys( array( 'target', 'name', 'email', 'referrer' ), '' );
		return array(
			'submission' => self::submission( $post ),
			'fields'     => array_map( $as_text, array_intersect_key( $fields + $names, $names ) ),
			'post'       => array(
				'type'    => $post->post_type,
				'status'  => $post->post_status,
				'content' => $post->post_content,
			),
			'meta'       => $meta,
		);
	}

	/** Derived and not drawn, so that two processes that fire the action together agree on it. */
	private static function submission( WP_Post $post ): string {
		$chosen = (string) get_post_meta( $post->ID, self::SUBMISSION_KEY, true );
		$origin = implode( "\n", array( 'ct-scan-submission', get_current_blog_id(), $post->ID, $post->guid, $post->post_date_gmt ) );
		return '' !== $chosen ? $chosen : substr( hash_hmac( 'sha256', $origin, wp_salt() ), 0, 32 );
	}
}
