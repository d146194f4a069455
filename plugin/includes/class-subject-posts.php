<?php
/**
 * The request posts that this site holds about one email address.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

use WP_Error;
use WP_Post;

final class Subject_Posts {

	/** @return WP_Post[]|WP_Error In whatever status, the trash included. */
	public static function find( string $email ) {
		global $wpdb;

		$rows = $wpdb->get_results( $wpdb->prepare( "SELECT post_id, meta_value FROM {$wpdb->postmeta} WHERE meta_key = '_ct_scan_email' AND LOWER(TRIM(meta_value)) = LOWER(%s) ORDER BY post_id", $email ) );
		if ( '' !== $wpdb->last_error ) {
			return new WP_Error( 'posts_unreadable', __( 'The site’s request posts could not be read.', 'ct-scan' ) );
		}
		$posts = array();
		foreach ( $rows as $row ) {
			$post = get_post( (int) $row->post_id );
			// The database also takes é for e.
			if ( $post && Own_Form::POST_TYPE === $post->post_type && 0 === strcasecmp( trim( $row->meta_value ), $email ) ) {
				$posts[ $post->ID ] = $post;
			}
		}
		return array_values( $posts );
	}

	/**
	 * Those that the service never took. No one has confirmed them, so they are evidence of nothing.
	 *
	 * @return WP_Post[]|WP_Error
	 */
	public static function untaken( string $email, int $signed_until = PHP_INT_MAX ) {
		$posts      = self::find( $email );
		$is_untaken = static fn( WP_Post $post ): bool => ! self::has_request( $post )
			&& in_array( get_post_meta( $post->ID, '_ct_scan_status', true ), array( Handover::WAITING, Handover::NOT_QUEUED ), true )
			&& (int) get_post_time( 'U', true, $post ) <= $signed_until;
		return is_wp_error( $posts ) ? $posts : array_filter( $posts, $is_untaken );
	}

	/** @return int|WP_Error How many went. */
	public static function erase_unconfirmed( string $email ) {
		$posts = self::untaken( $email );
		return is_wp_error( $posts ) ? $posts : self::delete( $posts );
	}

	/**
	 * The service would have them deleted in its next run. This lets the eraser report them as gone.
	 *
	 * @param string[] $identities Of requests that the service has just deleted.
	 */
	public static function erase_of_requests( string $email, array $identities ): int {
		$posts   = self::find( $email );
		$is_gone = static fn( WP_Post $post ): bool => in_array( get_post_meta( $post->ID, '_ct_scan_identity', true ), $identities, true );
		return is_wp_error( $posts ) ? 0 : self::delete( array_filter( $posts, $is_gone ) );
	}

	/** @param WP_Post[] $posts Another plugin may keep some from being deleted. */
	private static function delete( array $posts ): int {
		return count( array_filter( $posts, static fn( WP_Post $post ): bool => (bool) wp_delete_post( $post->ID, true ) ) );
	}

	public static function has_request( WP_Post $post ): bool {
		return metadata_exists( 'post', $post->ID, '_ct_scan_job_id' );
	}
}
