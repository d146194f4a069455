<?php
/**
 * Answers Tools > Erase Personal Data.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

use WP_Error;
use WP_Post;

final class Privacy_Eraser {

	/** @return array<string, mixed>|WP_Error An error keeps WordPress from telling the person that it is done. */
	public static function erase( string $email ) {
		$connection = Privacy::connection();
		if ( is_wp_error( $connection ) ) {
			return $connection;
		}
		// First, so that none of them is handed over once the service has erased.
		$unconfirmed = Subject_Posts::erase_unconfirmed( $email );
		if ( is_wp_error( $unconfirmed ) ) {
			return $unconfirmed;
		}
		$receipt = $connection ? self::erase_in_service( $email ) : array();
		if ( is_wp_error( $receipt ) ) {
			return $receipt;
		}
		$posts = Subject_Posts::find( $email );
		if ( is_wp_error( $posts ) ) {
			return $posts;
		}

		$removed  = self::removed( $receipt, $unconfirmed + ( $receipt['posts'] ?? 0 ) );
		$stays    = self::stays( $receipt, $posts );
		$retained = array_merge( self::retained( $stays ), array_map( array( self::class, 'retained_post' ), $posts ) );
		$notes    = $connection ? array() : array( __( 'This site is not connected to a ct-scan service, so nothing was erased in one.', 'ct-scan' ) );
		return array(
			'items_removed'  => (bool) $removed,
			'items_retained' => (bool) $retained,
			// WordPress prints these as HTML.
			'messages'       => array_map( 'esc_html', array_merge( $removed, $retained, $notes ) ),
			'done'           => true,
			'ct_scan_stays'  => $stays,
		);
	}

	/**
	 * WordPress has had the request confirmed, so the preview is only for its token and the providers' plans.
	 *
	 * @return array<string, mixed>|WP_Error
	 */
	private static function erase_in_service( string $email ) {
		$preview = Privacy::ask( 'erase', array( 'subject' => $email ) );
		if ( is_wp_error( $preview ) ) {
			// The service takes no request from an address that it cannot read.
			return 'subject_invalid' === $preview->get_error_code() ? array() : $preview;
		}
		// Their posts go by identity, which only the export gives, and only while the requests exist.
		$held = $preview['requests']['deleted'] > 0 && Subject_Posts::find( $email ) ? Privacy::ask( 'export', array( 'subject' => $email ) ) : array( 'tables' => array() );
		if ( is_wp_error( $held ) ) {
			return $held;
		}
		$receipt = Privacy::ask( 'erase/confirm', array( 'confirm_token' => $preview['confirm_token'] ) );
		if ( is_wp_error( $receipt ) ) {
			return $receipt;
		}
		$identities = array_column( array_column( $held['tables'], 'rows', 'table' )['requests'] ?? array(), 'identity', 'id' );
		return $receipt + array(
			'plans' => array_column( $preview['providers'], 'sections', 'provider' ),
			'posts' => Subject_Posts::erase_of_requests( $email, array_diff_key( $identities, array_column( $receipt['kept'], 'id', 'id' ) ) ),
		);
	}

	/**
	 * @param array<string, mixed> $receipt Empty if the service had no part.
	 * @return string[]
	 */
	private static function removed( array $receipt, int $posts ): array {
		$counts = array( __( 'Unconfirmed forms on this site', 'ct-scan' ) => $posts );
		foreach ( $receipt['tables'] ?? array() as $table ) {
			if ( 'retain' !== $table['action'] ) {
				$counts[ $table['title'] ] = ( $counts[ $table['title'] ] ?? 0 ) + $table['rows'];
			}
		}
		$parts = array();
		foreach ( array_filter( $counts ) as $title => $count ) {
			$parts[] = "$title ($count)";
		}
		foreach ( wp_list_filter( $receipt['providers'] ?? array(), array( 'status' => 'applied' ) ) as list( 'provider' => $name ) ) {
			foreach ( wp_list_filter( $receipt['plans'][ $name ] ?? array(), array( 'action' => 'retain' ), 'NOT' ) as $section ) {
				$parts[] = "$name: {$section['name']}";
			}
		}
		/* translators: %s: a list of kinds of data. */
		$messages = $parts ? array( sprintf( __( 'Website checks removed: %s.', 'ct-scan' ), implode( '; ', $parts ) ) ) : array();
		$stopped  = $receipt['requests']['stopped'] ?? 0;
		if ( $stopped > 0 ) {
			/* translators: %d: a number of requests. */
			$messages[] = sprintf( _n( '%d website check was stopped.', '%d website checks were stopped.', $stopped, 'ct-scan' ), $stopped );
		}
		return $messages;
	}

	/**
	 * @param array<string, mixed> $receipt Empty if the service had no part.
	 * @param WP_Post[]            $posts   Those that are left.
	 * @return array<string, mixed>
	 */
	private static function stays( array $receipt, array $posts ): array {
		$sections = array();
		foreach ( $receipt['plans'] ?? array() as $provider => $plan ) {
			foreach ( wp_list_filter( $plan, array( 'action' => 'retain' ) ) as $section ) {
				$sections[] = compact( 'provider' ) + $section;
			}
		}
		$rows = array_column( $receipt['tables'] ?? array(), 'rows', 'table' );
		return array(
			'kept'            => $receipt['kept'] ?? array(),
			'sections'        => $sections,
			'pending'         => array_column( wp_list_filter( $receipt['providers'] ?? array(), array( 'status' => 'pending' ) ), 'provider' ),
			'was_invited'     => ! empty( $rows['invitations'] ) || ! empty( $rows['invitation_refusals'] ),
			'has_loose_forms' => count( array_filter( $posts, array( Subject_Posts::class, 'has_request' ) ) ) < count( $posts ),
		);
	}

	/**
	 * @param array<string, mixed> $stays As stays() gives it.
	 * @return string[]
	 */
	private static function retained( array $stays ): array {
		$messages = array_map( array( self::class, 'retained_check' ), $stays['kept'] );
		foreach ( $stays['pending'] as $name ) {
			/* translators: %s: the name of another system. */
			$messages[] = sprintf( __( '%s has not erased its data yet. The service keeps asking; see Website checks > Privacy.', 'ct-scan' ), $name );
		}
		foreach ( $stays['sections'] as $section ) {
			/* translators: 1: the name of another system, 2: a kind of data, 3: its reason. */
			$messages[] = sprintf( __( '%1$s retains %2$s: %3$s', 'ct-scan' ), $section['provider'], $section['name'], $section['reason'] );
		}
		return $messages;
	}

	/** @param array<string, mixed> $kept An entry of the service's receipt. */
	private static function retained_check( array $kept ): string {
		/* translators: 1: a request's number, 2: a website, 3: a date, 4: a sentence. */
		$message = sprintf( __( 'Website check %1$d of %2$s is retained until %3$s. %4$s', 'ct-scan' ), $kept['id'], $kept['target'], Erasure_Mail::date( $kept['held_until'] ?? $kept['until'] ), $kept['reason'] );
		if ( null === $kept['held_until'] || $kept['held_until'] === $kept['until'] ) {
			return $message;
		}
		/* translators: %s: a date. */
		return $message . ' ' . sprintf( __( 'Then only the signed record stays, until %s.', 'ct-scan' ), Erasure_Mail::date( $kept['until'] ) );
	}

	private static function retained_post( WP_Post $post ): string {
		if ( ! Subject_Posts::has_request( $post ) ) {
			/* translators: %d: a post's id. */
			return sprintf( __( 'The signed form in post %d is retained. The service does not know it, so you must decide whether it is still needed.', 'ct-scan' ), $post->ID );
		}
		/* translators: 1: a post's id, 2: a request's number. */
		return sprintf( __( 'The signed form in post %1$d is retained, and is deleted together with website check %2$d.', 'ct-scan' ), $post->ID, get_post_meta( $post->ID, '_ct_scan_job_id', true ) );
	}
}
