<?php
/**
 * Adds what stays to the mail in which WordPress says that an erasure is complete.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

final class Erasure_Mail {

	/** On WordPress's request, from our eraser's turn until the last eraser's. */
	private const META = '_ct_scan_stays';

	/**
	 * An eraser is not told which request it works for. This filter is.
	 *
	 * @param mixed $response Any eraser's answer.
	 * @return mixed
	 */
	public static function remember( $response, int $eraser, string $email, int $page, int $request_id ) {
		if ( is_array( $response ) && isset( $response['ct_scan_stays'] ) ) {
			update_post_meta( $request_id, self::META, wp_slash( $response['ct_scan_stays'] ) );
			unset( $response['ct_scan_stays'] );
		}
		return $response;
	}

	public static function forget( int $request_id ): void {
		delete_post_meta( $request_id, self::META );
	}

	/**
	 * Worded only here, where WordPress has switched to the person's language.
	 *
	 * @param array<string, mixed> $mail WordPress's facts about the mail.
	 */
	public static function tell( string $content, array $mail ): string {
		$stays = get_post_meta( $mail['request']->ID, self::META, true );
		$lines = is_array( $stays ) ? array_merge( self::of_checks( $stays['kept'] ), self::of_others( $stays ) ) : array();
		if ( ! $lines ) {
			return $content;
		}
		$text = __( 'Some data about your website checks has not been erased:', 'ct-scan' ) . "\n\n- " . implode( "\n- ", $lines );
		// After the greeting and the sentence that calls it complete, and before the farewell.
		$paragraphs = preg_split( '/(?:\r?\n){2,}/', $content );
		array_splice( $paragraphs, 2, 0, array( $text ) );
		return implode( "\n\n", $paragraphs );
	}

	/** @param string|null $time Null if the service cannot tell. */
	public static function date( ?string $time ): string {
		return null === $time ? __( 'further notice', 'ct-scan' ) : wp_date( get_option( 'date_format' ), strtotime( $time ) );
	}

	/**
	 * Weekly checks are many requests, so each site is named once, with its last dates.
	 *
	 * @param array[] $kept As the service's receipt lists them.
	 * @return string[]
	 */
	private static function of_checks( array $kept ): array {
		$lines = array();
		foreach ( array_unique( array_column( $kept, 'target' ) ) as $target ) {
			$checks = wp_list_filter( $kept, compact( 'target' ) );
			$ends   = array_column( $checks, 'until' );
			$until  = in_array( null, $ends, true ) ? null : max( $ends );
			$holds  = array_filter( array_column( $checks, 'held_until' ) );
			if ( $holds ) {
				/* translators: 1: a website, 2: a date. */
				$lines[] = sprintf( __( '%1$s: we must keep its records, findings and reports included, until %2$s, as for a dispute. The erasure is then finished.', 'ct-scan' ), $target, self::date( max( $holds ) ) );
			}
			if ( ! $holds || max( $holds ) !== $until ) {
				/* translators: 1: a website, 2: a date. */
				$lines[] = sprintf( __( '%1$s: the record of what you signed and of what we did, with your name and email address, stays until %2$s. It shows that we had your permission.', 'ct-scan' ), $target, self::date( $until ) );
			}
		}
		return $lines;
	}

	/**
	 * @param array<string, mixed> $stays As the eraser gave it.
	 * @return string[]
	 */
	private static function of_others( array $stays ): array {
		$lines = array();
		foreach ( $stays['sections'] as $section ) {
			/* translators: 1: the name of another system, 2: a kind of data, 3: its reason. */
			$lines[] = sprintf( __( '%1$s retains %2$s: %3$s', 'ct-scan' ), $section['provider'], $section['name'], $section['reason'] );
		}
		foreach ( $stays['pending'] as $provider ) {
			/* translators: %s: the name of another system. */
			$lines[] = sprintf( __( 'Another of our systems (%s) has not erased your data yet. It is asked again until it has.', 'ct-scan' ), $provider );
		}
		if ( $stays['was_invited'] ) {
			$lines[] = __( 'We keep a fingerprint of your email address, so that we do not invite you again.', 'ct-scan' );
		}
		if ( $stays['has_loose_forms'] ) {
			$lines[] = __( 'A form that you signed on this site stays until we have decided whether it is still needed.', 'ct-scan' );
		}
		return $lines;
	}
}
