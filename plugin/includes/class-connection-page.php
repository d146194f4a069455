<?php
/**
 * The page that connects this site to the service and says how the connection is doing.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

final class Connection_Page {

	public const SLUG = 'ct-scan-connection';

	private const MAX_WAITING_ROWS = 20;

	public static function url(): string {
		return admin_url( 'admin.php?page=' . self::SLUG );
	}

	public static function waiting_text( int $count ): string {
		/* translators: %s: a number. */
		return sprintf( _n( '%s signed request is waiting to be handed to the ct-scan service.', '%s signed requests are waiting to be handed to the ct-scan service.', $count, 'ct-scan' ), number_format_i18n( $count ) );
	}

	public static function render(): void {
		printf( '<div class="wrap ct-scan-connection"><h1>%s</h1>', esc_html( get_admin_page_title() ) );
		$notice = Connection_Actions::take_notice();
		if ( null !== $notice ) {
			self::notice( ...$notice );
		}

		$task = sanitize_key( $_GET['ask'] ?? '' );
		if ( isset( self::questions()[ $task ] ) ) {
			self::question( $task );
			echo '</div>';
			return;
		}

		$connection = Connection::current();
		if ( ! is_wp_error( $connection ) ) {
			self::status( $connection );
		} elseif ( 'not_connected' === $connection->get_error_code() ) {
			self::paragraph( $connection->get_error_message() );
		} else {
			self::notice( 'error', $connection->get_error_message() );
		}
		self::waiting();
		self::connection_form( ! is_wp_error( $connection ) );
		echo '</div>';
	}

	private static function status( Connection $connection ): void {
		self::heading( __( 'Status', 'ct-scan' ) );
		$hello = Diagnosis::hello();
		$rows  = array( __( 'Service', 'ct-scan' ) => $connection->url );
		if ( is_wp_error( $hello ) ) {
			self::notice( 'error', $hello->get_error_message() );
			self::facts( $rows );
			if ( 'other_site' === $hello->get_error_code() && Capabilities::user_may_connect() ) {
				self::paragraph( __( 'If this is a staging copy, leave it as it is. If your site has moved here, or a second site is to share the service, choose below.', 'ct-scan' ) );
				self::ask( 'take_over', 'join' );
			}
			return;
		}

		$transports = array(
			'smtp'      => __( 'Sent through the service’s own mail server.', 'ct-scan' ),
			'wordpress' => __( 'Sent by WordPress.', 'ct-scan' ),
			'local'     => __( 'Not sent: it stays in the service’s trial mailbox.', 'ct-scan' ),
		);
		$fault      = Site_Health::mail_fault( $hello );
		self::facts(
			$rows + array(
				/* translators: %s: a version number. */
				__( 'Connection', 'ct-scan' ) => sprintf( __( 'Working, with ct-scan %s.', 'ct-scan' ), $hello['version'] ),
				__( 'Workers', 'ct-scan' )    => Site_Health::workers_text( $hello ),
				__( 'Queue', 'ct-scan' )      => Site_Health::queue_text( $hello ),
				__( 'Mail', 'ct-scan' )       => null === $fault ? $transports[ $hello['mail_transport'] ] ?? $hello['mail_transport'] : __( 'Failing.', 'ct-scan' ),
			)
		);
		if ( null !== $fault ) {
			self::notice( 'error', $fault );
		}
		foreach ( Site_Health::connection_warnings( $hello ) as $warning ) {
			self::notice( 'warning', $warning );
		}
		if ( Customer_Pages::url() !== $hello['registered_pages_url'] ) {
			self::ask( 'take_over' );
		}

		self::heading( __( 'Mail', 'ct-scan' ) );
		$fields = sprintf(
			'<p><label><input type="checkbox" name="wp_mail" aria-describedby="ct-scan-mail-hint"%s> %s</label></p><p class="description" id="ct-scan-mail-hint">%s</p>',
			checked( Mail_Route::is_enabled(), true, false ),
			esc_html__( 'Send the service’s mail through this site', 'ct-scan' ),
			esc_html__( 'For sites whose mail already arrives. It is used when the service has no mail server of its own.', 'ct-scan' )
		);
		self::form( 'mail', __( 'Save mail setting', 'ct-scan' ), $fields );
		if ( 'local' !== $hello['mail_transport'] ) {
			self::form( 'test_mail', __( 'Send a test mail', 'ct-scan' ) );
		}
	}

	/** @return array<string, string[]> For each task that is asked about first: its button, the question, and what follows. */
	private static function questions(): array {
		return array(
			'disconnect' => array(
				__( 'Disconnect', 'ct-scan' ),
				__( 'Disconnect this site?', 'ct-scan' ),
				__( 'The form stops working here. So do the links that customers were mailed to this site, their Stop links too, and the mail that WordPress sends for the service. The service keeps every request, and regular checks go on. To connect again you need the connection string.', 'ct-scan' ),
			),
			'take_over'  => array(
				__( 'Use this site for customers’ links', 'ct-scan' ),
				__( 'Is this your live site?', 'ct-scan' ),
				__( 'From now on the links in customers’ mail lead here, and whatever is done here changes real requests. Never do this on a staging copy.', 'ct-scan' ),
			),
			'join'       => array(
				__( 'Connect this site as well', 'ct-scan' ),
				__( 'Let this site act on your real requests?', 'ct-scan' ),
				__( 'Its form then makes real requests, and its admins can send reports and erase data. Links in customers’ mail still lead to the other site. Never do this on a staging copy.', 'ct-scan' ),
			),
		);
	}

	private static function ask( string ...$tasks ): void {
		$links = array_map( static fn( string $task ): string => sprintf( '<a class="button" style="margin-bottom:4px" href="%s">%s</a>', esc_url( add_query_arg( 'ask', $task, self::url() ) ), esc_html( self::questions()[ $task ][0] ) ), $tasks );
		printf( '<p>%s</p>', implode( ' ', $links ) );
	}

	private static function question( string $task ): void {
		list( $button, $question, $effect ) = self::questions()[ $task ];
		self::heading( $question );
		self::form( $task, $button, sprintf( '<p style="max-width:49em">%s</p>', esc_html( $effect ) ), true );
		printf( '<p><a href="%s">%s</a></p>', esc_url( self::url() ), esc_html__( 'Cancel', 'ct-scan' ) );
	}

	public static function refused_text(): string {
		return __( 'The service refused signed requests that had been waiting for it. Their signers have not been told.', 'ct-scan' );
	}

	private static function refused(): void {
		$refused = Handover::refused();
		if ( ! $refused ) {
			return;
		}
		self::heading( __( 'Refused requests', 'ct-scan' ) );
		self::paragraph( self::refused_text() );
		foreach ( $refused as $post_id ) {
			$meta = static fn( string $name ): string => (string) get_post_meta( $post_id, "_ct_scan_$name", true );
			self::paragraph( sprintf( '%s, %s (%s)', $meta( 'target' ), $meta( 'email' ), $meta( 'status_detail' ) ) );
		}
		self::form( 'dismiss_refused', __( 'Clear this list', 'ct-scan' ) );
	}

	private static function waiting(): void {
		self::refused();
		$waiting = Handover::waiting();
		if ( ! $waiting ) {
			return;
		}
		self::heading( __( 'Waiting requests', 'ct-scan' ) );
		self::paragraph( self::waiting_text( count( $waiting ) ) . ' ' . __( 'WordPress keeps trying by itself.', 'ct-scan' ) );
		echo '<ul class="ul-disc">';
		foreach ( array_slice( $waiting, 0, self::MAX_WAITING_ROWS ) as $post_id ) {
			$line = sprintf(
				/* translators: 1: a website, 2: a length of time, 3: an error code. */
				__( '%1$s, signed %2$s ago (%3$s)', 'ct-scan' ),
				get_post_meta( $post_id, '_ct_scan_target', true ),
				human_time_diff( (int) get_post_timestamp( $post_id ) ),
				get_post_meta( $post_id, '_ct_scan_status_detail', true )
			);
			printf( '<li>%s</li>', esc_html( $line ) );
		}
		echo '</ul>';
		self::form( 'hand_over', __( 'Hand over now', 'ct-scan' ) );
	}

	private static function connection_form( bool $is_connected ): void {
		self::heading( $is_connected ? __( 'Change the connection', 'ct-scan' ) : __( 'Connect', 'ct-scan' ) );
		if ( ! Connection_Actions::user_may_change_connection() ) {
			$who = is_multisite() ? __( 'Only a network administrator can set the connection.', 'ct-scan' ) : __( 'Only an administrator can set the connection.', 'ct-scan' );
			self::paragraph( Connection::is_in_config() ? __( 'The connection is set in wp-config.php.', 'ct-scan' ) : $who );
			return;
		}
		$fields = sprintf(
			'<p>%s</p><p><label for="ct-scan-connection"><strong>%s</strong></label></p><textarea id="ct-scan-connection" name="connection" class="code" style="width:100%%;max-width:45em" rows="3" required autocomplete="off" spellcheck="false" aria-describedby="ct-scan-connection-hint"></textarea><p class="description" id="ct-scan-connection-hint">%s</p>',
			/* translators: %s: a command. */
			sprintf( esc_html__( 'Run %s where the service is installed, and paste what it prints.', 'ct-scan' ), '<code>ct-scan connect wordpress</code>' ),
			esc_html__( 'Connection string', 'ct-scan' ),
			esc_html__( 'It holds a secret key, and is never shown again. You can instead define CT_SCAN_CONNECTION in wp-config.php.', 'ct-scan' )
		);
		self::form( 'connect', __( 'Connect', 'ct-scan' ), $fields, ! $is_connected );
		if ( $is_connected ) {
			self::ask( 'disconnect' );
		}
	}

	/** @param array<string, string> $rows Texts by their labels. */
	private static function facts( array $rows ): void {
		echo '<table class="widefat striped" style="max-width:49em"><tbody>';
		foreach ( $rows as $label => $text ) {
			printf( '<tr><th scope="row" style="width:9em"><strong>%s</strong></th><td>%s</td></tr>', esc_html( $label ), esc_html( $text ) );
		}
		echo '</tbody></table>';
	}

	/** @param string $fields HTML that is already escaped. */
	private static function form( string $task, string $button, string $fields = '', bool $is_primary = false ): void {
		printf(
			'<form method="post" action="%s"><input type="hidden" name="action" value="%s"><input type="hidden" name="_wpnonce" value="%s">%s<p><button class="button%s" name="task" value="%s">%s</button></p></form>',
			esc_url( admin_url( 'admin-post.php' ) ),
			esc_attr( Connection_Actions::ACTION ),
			esc_attr( wp_create_nonce( Connection_Actions::ACTION ) ),
			$fields,
			$is_primary ? ' button-primary' : '',
			esc_attr( $task ),
			esc_html( $button )
		);
	}

	private static function notice( string $kind, string $text ): void {
		printf( '<div class="notice inline notice-%s" role="%s"><p>%s</p></div>', esc_attr( $kind ), 'error' === $kind ? 'alert' : 'status', esc_html( $text ) );
	}

	private static function heading( string $text ): void {
		printf( '<h2 style="margin-top:2em">%s</h2>', esc_html( $text ) );
	}

	private static function paragraph( string $text ): void {
		printf( '<p>%s</p>', esc_html( $text ) );
	}
}
