<?php
/**
 * Functions for form plugins. Pass what the visitor typed, after wp_unslash().
 *
 * @package CT_Scan
 */

/**
 * Checks a visitor's details, and gives the texts that they must see before they sign.
 *
 * @since 0.1.0
 *
 * @param string $language Such as `de`. Unless given, the page's locale.
 * @return array<string, string>|WP_Error Plain texts to show (`summary_text`, `terms_text`, `statement`), the
 *                                        canonical `target`, `name` and `email`, and a `ticket` for a hidden field.
 *                                        `language` is that of the texts. Show `notice` unless it is empty.
 *                                        An error's message is fit for the visitor; its data may name a `field`.
 */
function ct_scan_offer( string $website, string $name, string $email, string $language = '' ) {
	return CT_Scan\Own_Form::offer( $website, $name, $email, $language );
}

/**
 * Stores the signed offer as a private request post and hands it to the service, now or when that is back.
 *
 * @since 0.1.0
 *
 * @param string $ticket    From ct_scan_offer(). Good for a day; sent twice, it makes one request.
 * @param string $signature The name that the visitor typed.
 * @param bool   $accepted  Whether they ticked the box beside the statement.
 * @param string $referrer  A slug for where the visitor came from.
 * @return int|WP_Error The post's id, or an error as from ct_scan_offer().
 */
function ct_scan_submit( string $ticket, string $signature, bool $accepted, string $referrer = 'direct' ) {
	return CT_Scan\Own_Form::submit( $ticket, $signature, $accepted, $referrer );
}
