<?php
/**
 * Answers Tools > Export Personal Data.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

use WP_Error;
use WP_Post;

final class Privacy_Exporter {

	/** WordPress strips one level of backslashes each time that it stores an export in the making. */
	private const BACKSLASH = '&#92;';

	/** Post meta that names staff, opens a private page, or says nothing to a reader. */
	private const LEFT_OUT = '/(_by|reviewer|continue_url|hash|sha256|digest|identity|binding|saved)$/';

	/** @return array{data: array[], done: bool}|WP_Error An error keeps WordPress from sending a partial export. */
	public static function export( string $email ) {
		$posts = Subject_Posts::find( $email );
		if ( is_wp_error( $posts ) ) {
			return $posts;
		}
		$groups = self::service_groups( $email );
		if ( is_wp_error( $groups ) ) {
			return $groups;
		}
		$groups[] = array(
			'title'       => __( 'Signed forms on this site', 'ct-scan' ),
			'description' => '',
			'items'       => array_map( array( self::class, 'post_fields' ), $posts ),
		);

		$data = array();
		foreach ( $groups as $number => $group ) {
			foreach ( $group['items'] as $index => $fields ) {
				$data[] = array(
					'group_id'          => "ct-scan-$number",
					/* translators: %s: a kind of data. */
					'group_label'       => sprintf( __( 'Website checks: %s', 'ct-scan' ), $group['title'] ),
					'group_description' => $group['description'],
					'item_id'           => "ct-scan-$number-$index",
					'data'              => array_map( array( self::class, 'escape' ), $fields ),
				);
			}
		}
		return array(
			'data' => $data,
			'done' => true,
		);
	}

	/** The page would show the entity as a backslash, but the JSON file beside it would not. */
	public static function restore_backslashes( int $request_id ): void {
		$groups = get_post_meta( $request_id, '_export_data_grouped', true );
		if ( ! is_array( $groups ) ) {
			return;
		}
		foreach ( preg_grep( '/^ct-scan-/', array_keys( $groups ) ) as $id ) {
			$groups[ $id ] = map_deep( $groups[ $id ], static fn( string $text ): string => str_replace( self::BACKSLASH, '\\', $text ) );
		}
		update_post_meta( $request_id, '_export_data_grouped', wp_slash( $groups ) );
	}

	/** @return array[]|WP_Error Each with a title, a description and items. */
	private static function service_groups( string $email ) {
		$connection = Privacy::connection();
		if ( ! $connection instanceof Connection ) {
			return $connection ?? array();
		}
		$held = Privacy::ask( 'export/readable', array( 'subject' => $email ), array( 'groups' ) );
		if ( is_wp_error( $held ) ) {
			// The service takes no request from an address that it cannot read.
			return 'subject_invalid' === $held->get_error_code() ? array() : $held;
		}
		return $held['groups'];
	}

	/** @return array<array{name: string, value: string}> A field for each line, since the page would join them. */
	private static function post_fields( WP_Post $post ): array {
		$labels = array(
			'_ct_scan_target'           => __( 'Website', 'ct-scan' ),
			'_ct_scan_name'             => __( 'Your name', 'ct-scan' ),
			'_ct_scan_email'            => __( 'Your email address', 'ct-scan' ),
			'_ct_ref'                   => __( 'How you came to us', 'ct-scan' ),
			'_ct_terms_version'         => __( 'Version of the terms', 'ct-scan' ),
			'_ct_terms_accepted_at'     => __( 'Signed', 'ct-scan' ),
			'_ct_terms_contract'        => __( 'Record of your signing', 'ct-scan' ),
			'_ct_terms_typed_signature' => __( 'Your typed signature', 'ct-scan' ),
			'_ct_terms_statement'       => __( 'What you agreed to', 'ct-scan' ),
			'_ct_terms_snapshot'        => __( 'The terms', 'ct-scan' ),
			'_ct_summary_text'          => __( 'What you were shown', 'ct-scan' ),
			'_ct_scan_job_id'           => __( 'Check number', 'ct-scan' ),
			'_ct_scan_status'           => __( 'Status', 'ct-scan' ),
			'_ct_scan_status_detail'    => __( 'Reason', 'ct-scan' ),
		);
		// The content is usually the same record again.
		$meta   = get_post_meta( $post->ID ) + array( '_ct_terms_contract' => array() );
		$fields = array();

		$meta['_ct_terms_contract'][] = $post->post_content;
		foreach ( $meta as $key => $values ) {
			if ( ! preg_match( '/^_ct_(?:scan_)?(.+)/', $key, $match ) || preg_match( self::LEFT_OUT, $key ) ) {
				continue;
			}
			// A site's own form may store more.
			$label = $labels[ $key ] ?? ucfirst( strtr( $match[1], '_', ' ' ) );
			foreach ( preg_split( '/[\r\n]+/', implode( "\n", array_unique( $values ) ), -1, PREG_SPLIT_NO_EMPTY ) as $line => $value ) {
				$name     = 0 === $line ? $label : '';
				$fields[] = compact( 'name', 'value' );
			}
		}
		return $fields;
	}

	/**
	 * WordPress prints a value as HTML: it would drop a tag, or make a link of it.
	 *
	 * @param array{name: string, value: string} $field As plain text.
	 * @return array{name: string, value: string}
	 */
	private static function escape( array $field ): array {
		if ( preg_match( '/<|&#?\w+;/', $field['value'] ) ) {
			$field['value'] = htmlspecialchars( $field['value'], ENT_NOQUOTES | ENT_SUBSTITUTE );
		}
		return str_replace( '\\', self::BACKSLASH, $field );
	}
}
