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
		$connection = Privacy::connection_for( $email );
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
		$texts = array( 'content' => $post->post_content );
		foreach ( get_post_meta( $post->ID ) as $key => $values ) {
			if ( preg_match( '/^_ct_(?:scan_)?(.+)/', $key, $match ) && ! preg_match( '/(hash|sha256|_by|reviewer)$/', $key ) ) {
				$texts[ $match[1] ] = implode( "\n", $values );
			}
		}
		$fields = array();
		foreach ( $texts as $key => $text ) {
			foreach ( preg_split( '/[\r\n]+/', $text, -1, PREG_SPLIT_NO_EMPTY ) as $line => $value ) {
				$name     = 0 === $line ? ucfirst( strtr( (string) $key, '_', ' ' ) ) : '';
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
