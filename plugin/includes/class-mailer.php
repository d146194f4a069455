<?php
/**
 * Sends one of the service’s mails with wp_mail(). Its errors are read by the service, in English.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

use PHPMailer\PHPMailer\PHPMailer;
use WP_Error;

final class Mailer {

	/** @param array<string, mixed> $mail The contract's WordPressMail. */
	public static function send( array $mail ): ?WP_Error {
		if ( is_string( $mail['to'] ?? null ) && ! is_email( $mail['to'] ) ) {
			return new WP_Error( 'recipient_invalid', 'WordPress does not take this for an email address.', array( 'status' => 422 ) );
		}
		if ( ! self::is_well_formed( $mail ) ) {
			return new WP_Error( 'mail_invalid', 'The mail is incomplete, or WordPress does not accept its reply address.', array( 'status' => 422 ) );
		}
		// As files, because plugins that send through an API see only wp_mail()'s arguments.
		$folder = get_temp_dir() . 'ct-scan-' . bin2hex( random_bytes( 16 ) );
		$files  = array();
		try {
			if ( $mail['attachments'] && ! mkdir( $folder, 0700 ) ) {
				return self::deferred( 'WordPress could not make a temporary folder.' );
			}
			foreach ( $mail['attachments'] as $attachment ) {
				$files[] = $folder . '/' . wp_unique_filename( $folder, $attachment['filename'] );
				if ( false === file_put_contents( end( $files ), base64_decode( $attachment['content_base64'] ) ) ) {
					return self::deferred( 'WordPress could not write an attachment.' );
				}
			}
			return self::hand_to_wordpress( $mail, $files );
		} finally {
			array_map( 'wp_delete_file', $files );
			if ( is_dir( $folder ) ) {
				rmdir( $folder );
			}
		}
	}

	/** Promises that nothing was sent, so the service tries again. */
	public static function deferred( string $message ): WP_Error {
		return new WP_Error( 'mail_deferred', $message, array( 'status' => 503 ) );
	}

	/** @param array<string, mixed> $mail As it arrived. */
	private static function is_well_formed( array $mail ): bool {
		$has_texts = static fn( $item, string ...$names ): bool => ! array_filter( $names, static fn( string $name ): bool => ! is_string( $item[ $name ] ?? null ) );

		return $has_texts( $mail, 'to', 'from_name', 'subject', 'text', 'html' )
			&& ( ! isset( $mail['reply_to'] ) || ( $has_texts( $mail, 'reply_to' ) && is_email( $mail['reply_to'] ) ) )
			&& ( ! isset( $mail['unsubscribe_url'] ) || ( $has_texts( $mail, 'unsubscribe_url' ) && preg_match( '#^https?://[!-;=?-~]+$#D', $mail['unsubscribe_url'] ) ) )
			&& is_array( $mail['attachments'] ?? null )
			&& ! array_filter( $mail['attachments'], static fn( $attachment ): bool => ! $has_texts( $attachment, 'filename', 'content_base64' ) );
	}

	/**
	 * @param array<string, mixed> $mail  A well-formed mail.
	 * @param string[]             $files Its attachments.
	 */
	private static function hand_to_wordpress( array $mail, array $files ): ?WP_Error {
		$watch   = new Mail_Watch();
		$hooks   = array(
			'wp_mail_from_name' => static fn(): string => $mail['from_name'],
			'phpmailer_init'    => static function ( object $mailer ) use ( $mail, $watch ): void {
				$mailer->AltBody = $mail['text'];
				self::keep_unsubscribe_readable( $mailer );
				$watch->listen( $mailer );
			},
			'wp_mail_failed'    => array( $watch, 'note_failure' ),
		);
		$headers = array( 'Content-Type: text/html; charset=UTF-8', 'Auto-Submitted: auto-generated' );
		if ( isset( $mail['reply_to'] ) ) {
			$headers[] = "Reply-To: {$mail['reply_to']}";
		}
		if ( isset( $mail['unsubscribe_url'] ) ) {
			$headers[] = "List-Unsubscribe: <{$mail['unsubscribe_url']}>";
			$headers[] = 'List-Unsubscribe-Post: List-Unsubscribe=One-Click';
		}

		foreach ( $hooks as $name => $hook ) {
			// Late, so that a plugin has chosen how PHPMailer sends.
			add_filter( $name, $hook, 'phpmailer_init' === $name ? PHP_INT_MAX : 10 );
		}
		if ( ! headers_sent() ) {
			header( Contract::MAIL_BEGUN_HEADER . ': 1' );
		}
		$is_sent = wp_mail( array( $mail['to'] ), $mail['subject'], $mail['html'], $headers, $files );
		foreach ( $hooks as $name => $hook ) {
			remove_filter( $name, $hook, 'phpmailer_init' === $name ? PHP_INT_MAX : 10 );
		}
		$watch->stop();
		return $is_sent ? null : $watch->failure();
	}

	/**
	 * For PHP's mail(), PHPMailer encodes any long header value, and mail programs then miss the address.
	 * It leaves names alone, so the address goes there, and the colon that it adds falls in a comment.
	 */
	private static function keep_unsubscribe_readable( object $mailer ): void {
		if ( ! $mailer instanceof PHPMailer || 'mail' !== $mailer->Mailer ) {
			return;
		}
		$headers = $mailer->getCustomHeaders();
		$mailer->clearCustomHeaders();
		foreach ( $headers as list( $name, $value ) ) {
			if ( 'List-Unsubscribe' === $name ) {
				list( $name, $value ) = array( "$name: $value (Stop", 'all checks)' );
			}
			$mailer->addCustomHeader( $name, $value );
		}
	}
}
