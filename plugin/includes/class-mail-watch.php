<?php
/**
 * Notes how far one call of wp_mail() got. The service judges what that means.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

use PHPMailer\PHPMailer\PHPMailer;
use WP_Error;

final class Mail_Watch {

	/** PHPMailer's level at which it tells of the server's answers. */
	private const DEBUG_SERVER = 2;

	private string $message  = 'wp_mail() reported a failure, and gave no reason.';
	private ?string $command = null;
	private ?string $reply   = null;
	private bool $data_sent  = false;
	private ?object $mailer  = null;
	/** @var array{0: int, 1: mixed} The mailer's own debug level and output. */
	private array $debugging = array( 0, null );

	/** PHPMailer forgets the code of a refused recipient, so only its debug output has it. */
	public function listen( object $mailer ): void {
		if ( ! $mailer instanceof PHPMailer || null !== $this->mailer ) {
			return;
		}
		$this->mailer        = $mailer;
		$this->debugging     = array( $mailer->SMTPDebug, $mailer->Debugoutput );
		$mailer->SMTPDebug   = self::DEBUG_SERVER;
		$mailer->Debugoutput = array( $this, 'hear' );
	}

	public function hear( string $line ): void {
		$this->data_sent = $this->data_sent || 0 === strpos( $line, 'SERVER -> CLIENT: 354' );
		if ( preg_match( '/^SMTP ERROR: (?!QUIT|RSET)([\w &]+) command failed: (.*)/s', $line, $match ) ) {
			list( , $this->command, $this->reply ) = $match;
		}
	}

	public function note_failure( WP_Error $error ): void {
		$this->message = $error->get_error_message();
	}

	/** WordPress keeps its mailer for the site's other mail. */
	public function stop(): void {
		if ( null !== $this->mailer ) {
			list( $this->mailer->SMTPDebug, $this->mailer->Debugoutput ) = $this->debugging;
		}
	}

	public function failure(): WP_Error {
		$facts = array(
			'status'    => 502,
			'error'     => $this->error_name(),
			'command'   => $this->command,
			'reply'     => $this->reply,
			'data_sent' => $this->data_sent,
		);
		return new WP_Error( 'mail_failed', $this->message, $facts );
	}

	/** The message is in the site's language, and its name in none. */
	private function error_name(): ?string {
		$mailer = $GLOBALS['phpmailer'] ?? null;
		foreach ( $mailer instanceof PHPMailer ? array_filter( $mailer->getTranslations() ) : array() as $name => $wording ) {
			if ( 0 === strpos( $this->message, $wording ) ) {
				return $name;
			}
		}
		return null;
	}
}
