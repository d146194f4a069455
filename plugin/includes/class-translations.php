<?php
/**
 * The translations that ship with the plugin. A site's own, as from Loco, come first.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

final class Translations {

	private const DOMAIN = 'ct-scan';

	/** @var array<string, \MO> By language. */
	private static array $loaded = array();

	/** A visitor's, where it is not the site's. */
	private static ?string $language = null;

	/**
	 * No file is read before a text is needed. WordPress would take one file for each exact locale,
	 * so de_AT would get nothing, and a file with one changed text would lose all the others.
	 */
	public static function register(): void {
		// What load_plugin_textdomain() does since WordPress 6.7, and for a must-use copy too.
		$GLOBALS['wp_textdomain_registry']->set_custom_path( self::DOMAIN, dirname( CT_SCAN_PLUGIN_FILE ) . '/languages' );
		add_filter( 'gettext_ct-scan', array( self::class, 'singular' ), 1, 2 );
		add_filter( 'gettext_with_context_ct-scan', array( self::class, 'singular' ), 1, 3 );
		add_filter( 'ngettext_ct-scan', array( self::class, 'plural' ), 1, 4 );
		add_filter( 'ngettext_with_context_ct-scan', array( self::class, 'plural' ), 1, 5 );
	}

	/**
	 * Runs `$write` with the texts in the first of a visitor's languages that there is, or else in the site's.
	 *
	 * @param string   $wishes As in Accept-Language.
	 * @param callable $write  It is given the language.
	 * @return mixed What `$write` gives.
	 */
	public static function for_visitor( string $wishes, callable $write ) {
		$own    = self::language_of( determine_locale() );
		$usable = array_filter(
			array_map( array( self::class, 'language_of' ), explode( ',', $wishes ) ),
			static fn( string $language ): bool => in_array( $language, array( $own, 'en' ), true ) || is_file( self::file( $language ) )
		);
		$chosen = $usable ? reset( $usable ) : $own;

		self::$language = $chosen === $own ? null : $chosen;
		try {
			return $write( $chosen );
		} finally {
			self::$language = null;
		}
	}

	/** Untyped, like all that other plugins' filters pass on. */
	public static function singular( $translation, $text, $context = null ) {
		return null === self::$language && $translation !== $text ? $translation : self::shipped()->translate( $text, $context );
	}

	public static function plural( $translation, $single, $plural, $number, $context = null ) {
		$is_translated = null === self::$language && $translation !== $single && $translation !== $plural;
		return $is_translated ? $translation : self::shipped()->translate_plural( $single, $plural, $number, $context );
	}

	/**
	 * One file translates the PHP and every chunk of the scripts.
	 *
	 * @return array<string, mixed>|null What setLocaleData() takes.
	 */
	public static function locale_data(): ?array {
		$messages = array();
		$headers  = array();
		foreach ( array( self::shipped(), get_translations_for_domain( self::DOMAIN ) ) as $translations ) {
			foreach ( $translations->entries as $entry ) {
				$messages[ ( $entry->context ? "$entry->context\4" : '' ) . $entry->singular ] = $entry->translations;
			}
			$headers = array_change_key_case( $translations->headers ) + $headers;
		}
		if ( ! $messages ) {
			return null;
		}
		$messages[''] = array(
			'domain'       => self::DOMAIN,
			'lang'         => determine_locale(),
			'plural-forms' => $headers['plural-forms'] ?? 'nplurals=2; plural=(n != 1);',
		);
		return $messages;
	}

	/** Empty for a language that is not shipped. */
	private static function shipped(): \MO {
		$language = self::$language ?? self::language_of( determine_locale() );
		if ( ! isset( self::$loaded[ $language ] ) ) {
			self::$loaded[ $language ] = new \MO();
			if ( is_file( self::file( $language ) ) ) {
				self::$loaded[ $language ]->import_from_file( self::file( $language ) );
			}
		}
		return self::$loaded[ $language ];
	}

	private static function language_of( string $locale ): string {
		return preg_match( '/^\s*([a-z]{2,3})(?![a-z])/i', $locale, $match ) ? strtolower( $match[1] ) : '';
	}

	private static function file( string $language ): string {
		return dirname( CT_SCAN_PLUGIN_FILE ) . "/build/languages/$language.mo";
	}
}
