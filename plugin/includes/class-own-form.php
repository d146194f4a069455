<?php
/**
 * Records an acceptance for a form plugin, as the request post that the specification describes.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

use WP_Error;

final class Own_Form {

	public const POST_TYPE        = 'ct_promo_request';
	private const TIMEOUT_SECONDS = 5;
	/** Keeps a visitor from storing megabytes. */
	private const MAX_SIGNATURE_BYTES = 1024;
	private const MAX_REFERRER_BYTES  = 128;

	/** A site with its own recorder has registered the type by now. */
	public static function register_post_type(): void {
		if ( ! post_type_exists( self::POST_TYPE ) ) {
			register_post_type(
				self::POST_TYPE,
				array(
					'public'           => false,
					'rewrite'          => false,
					'query_var'        => false,
					'supports'         => false,
					'delete_with_user' => false,
					// The default would open signed evidence to every editor, through XML-RPC.
					'capabilities'     => array_fill_keys( array( 'edit_post', 'read_post', 'delete_post', 'edit_posts', 'edit_others_posts', 'delete_posts', 'publish_posts', 'read_private_posts' ), Capabilities::MANAGE ),
					'map_meta_cap'     => false,
				)
			);
		}
	}

	/** @return array<string, string>|WP_Error */
	public static function offer( string $website, string $name, string $email, string $language ) {
		// The name goes into a post's content byte for byte, where an editor would take a tag for HTML.
		$name  = strtr( $name, '<>', '  ' );
		$offer = Service::ask( 'offer', compact( 'website', 'name', 'email' ), Caller::visitor( Language::of_page( $language ) ), self::TIMEOUT_SECONDS );
		if ( ! is_wp_error( $offer ) ) {
			return $offer + array(
				'ticket'   => Ticket::seal( $offer ),
				'language' => '',
				'notice'   => '',
			);
		}
		if ( in_array( $offer->get_error_data()['status'] ?? null, array( 422, 429 ), true ) ) {
			return $offer;
		}
		return new WP_Error( 'unavailable', Translations::for_visitor( Language::of_page( $language ), static fn(): string => __( 'Website checks are unavailable for the moment. Please try again later.', 'ct-scan' ) ), array( 'cause' => $offer->get_error_code() ) );
	}

	/** @return int|WP_Error */
	public static function submit( string $ticket, string $signature, bool $accepted, string $referrer ) {
		$offer  = Ticket::open( $ticket );
		$wishes = Language::of_page( $offer['language'] ?? '' );
		if ( null === $offer ) {
			return new WP_Error( 'ticket_invalid', Translations::for_visitor( $wishes, static fn(): string => __( 'This form has expired. Please start again.', 'ct-scan' ) ), array( 'field' => 'ticket' ) );
		}
		if ( ! preg_match( '/\S/u', $signature ) || strlen( $signature ) > self::MAX_SIGNATURE_BYTES ) {
			return new WP_Error( 'signature_invalid', Translations::for_visitor( $wishes, static fn(): string => __( 'Type your full name to sign.', 'ct-scan' ) ), array( 'field' => 'signature' ) );
		}
		if ( ! $accepted ) {
			return new WP_Error( 'not_accepted', Translations::for_visitor( $wishes, static fn(): string => __( 'Tick the box to accept the terms.', 'ct-scan' ) ), array( 'field' => 'accept' ) );
		}

		$slug    = sanitize_key( sanitize_title( $referrer ) );
		$fields  = wp_array_slice_assoc( $offer, array( 'target', 'name', 'email' ) ) + array( 'referrer' => '' === $slug ? 'direct' : substr( $slug, 0, self::MAX_REFERRER_BYTES ) );
		$post_id = self::find( $offer['submission'] ) ?? self::store( $offer, $fields, trim( $signature ) );
		if ( is_wp_error( $post_id ) ) {
			return $post_id;
		}
		$fields['referrer'] = get_post_meta( $post_id, '_ct_ref', true );
		return Handover::hand_over( get_post( $post_id ), $fields ) ?? self::held( $post_id ) ?? $post_id;
	}

	/** As an error, because on success a form tells its visitor to look for a mail. */
	private static function held( int $post_id ): ?WP_Error {
		$url = (string) get_post_meta( $post_id, '_ct_scan_continue_url', true );
		if ( '' === $url ) {
			return null;
		}
		$wishes = Language::of_page( (string) get_post_meta( $post_id, '_ct_scan_language', true ) );
		/* translators: %s: a web address. */
		$message = sprintf( Translations::for_visitor( $wishes, static fn(): string => __( 'Your request is saved, but we are very busy and have not emailed you yet. To get your confirmation link, please open %s', 'ct-scan' ) ), $url );
		return new WP_Error( 'mail_held', $message, compact( 'url', 'post_id' ) );
	}

	/** A form that is sent twice is one acceptance. */
	private static function find( string $submission ): ?int {
		$posts = get_posts(
			array(
				'post_type'   => self::POST_TYPE,
				'post_status' => 'private',
				'meta_key'    => Handover::SUBMISSION_KEY,
				'meta_value'  => $submission,
				'fields'      => 'ids',
				'numberposts' => 1,
			)
		);
		return $posts[0] ?? null;
	}

	/**
	 * @param array<string, mixed>  $offer  What was shown.
	 * @param array<string, string> $fields Whom it was shown to.
	 * @return int|WP_Error
	 */
	private static function store( array $offer, array $fields, string $signature ) {
		global $wpdb;

		$post_id = wp_insert_post(
			array(
				'post_type'   => self::POST_TYPE,
				'post_status' => 'private',
				'post_author' => 0,
				'post_title'  => wp_slash( $fields['target'] ),
			),
			true
		);
		if ( is_wp_error( $post_id ) ) {
			return $post_id;
		}

		$meta = self::evidence( $offer, $fields, $signature );
		// wp_insert_post() would pass the content through kses, which rewrites & and <.
		$is_saved = (bool) $wpdb->update( $wpdb->posts, array( 'post_content' => $meta['_ct_terms_contract'] ), array( 'ID' => $post_id ) );
		clean_post_cache( $post_id );
		foreach ( $meta as $key => $value ) {
			$is_saved = $is_saved && add_post_meta( $post_id, $key, wp_slash( $value ), true );
		}
		if ( ! $is_saved ) {
			wp_delete_post( $post_id, true );
			return new WP_Error( 'evidence_not_saved', __( 'The acceptance could not be saved.', 'ct-scan' ) );
		}
		return $post_id;
	}

	/**
	 * @param array<string, mixed>  $offer  What was shown.
	 * @param array<string, string> $fields Whom it was shown to.
	 * @return array<string, string> Post meta, ending with the keys that mark it as complete.
	 */
	private static function evidence( array $offer, array $fields, string $signature ): array {
		$accepted_at = gmdate( 'Y-m-d\TH:i:s\Z' );
		// The service reads these labels, so they are not translated.
		$contract = array(
			"Website (scan scope): {$fields['target']}",
			"Client contact: {$fields['name']}",
			"Client email: {$fields['email']}",
			"Referred by: {$fields['referrer']}",
			"Terms version: {$offer['terms_version']}",
			"Accepted at: $accepted_at",
		);
		return array(
			'_ct_scan_target'           => $fields['target'],
			'_ct_scan_name'             => $fields['name'],
			'_ct_scan_email'            => $fields['email'],
			'_ct_scan_language'         => $offer['language'] ?? '',
			'_ct_ref'                   => $fields['referrer'],
			'_ct_terms_version'         => $offer['terms_version'],
			'_ct_terms_accepted_at'     => $accepted_at,
			'_ct_terms_contract'        => implode( "\n", $contract ) . "\n",
			'_ct_terms_typed_signature' => $signature,
			'_ct_terms_statement'       => $offer['statement'],
			'_ct_terms_binding'         => '1',
			'_ct_terms_snapshot'        => $offer['terms_text'],
			'_ct_terms_sha256'          => hash( 'sha256', $offer['terms_text'] ),
			'_ct_terms_shown_digest'    => $offer['terms_sha256'],
			'_ct_summary_text'          => $offer['summary_text'],
			'_ct_summary_sha256'        => hash( 'sha256', $offer['summary_text'] ),
			'_ct_summary_shown_digest'  => $offer['summary_sha256'],
			'_ct_terms_saved'           => '1',
			Handover::SUBMISSION_KEY    => $offer['submission'],
		);
	}
}
