<?php
/**
 * The plugin’s scripts and styles.
 *
 * @package CT_Scan
 */

namespace CT_Scan;

final class Assets {

	public static function register_style( string $handle, string $file ): void {
		wp_register_style( $handle, plugins_url( $file, CT_SCAN_PLUGIN_FILE ), array(), self::version( $file ) );
	}

	/** @param string[] $dependencies Script handles. */
	public static function register_script( string $handle, string $file, array $dependencies = array() ): void {
		wp_register_script( $handle, plugins_url( $file, CT_SCAN_PLUGIN_FILE ), $dependencies, self::version( $file ), true );
	}

	private static function version( string $file ): string {
		return (string) filemtime( dirname( CT_SCAN_PLUGIN_FILE ) . "/$file" );
	}
}
