// Well-known paid plugins and themes, which wordpress.org's directory does not have. Where it has one
// of these slugs, that is somebody else's work.

const slugs = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

const COMMERCIAL = {
  plugin: slugs(`
    advanced-custom-fields-pro affiliate-wp all-in-one-seo-pack-pro astra-addon astra-pro-sites
    bb-plugin bb-theme-builder bdthemes-element-pack borlabs-cookie breakdance complianz-gdpr-premium
    convertplug convertpro cornerstone divi-builder dynamic-content-for-elementor elementor-pro
    essential-addons-elementor essential-grid events-calendar-pro eventon facetwp fluentformpro
    formidable-pro fusion-builder fusion-core gp-premium gravityforms gravityview jet-blocks
    jet-elements jet-engine jet-menu jet-popup jet-search jet-smart-filters jet-tabs jet-tricks
    jet-woo-builder js_composer js_composer_salient layerslider masterslider memberpress
    nextend-smart-slider3-pro oxygen perfmatters pixelyoursite-pro polylang-pro revslider
    salient-core search-filter-pro searchwp seo-by-rank-math-pro sfwd-lms sitepress-multilingual-cms
    td-composer the-events-calendar-filterbar theplus_elementor_addon thrive-leads
    thrive-visual-editor ubermenu ultimate-elementor ultimate_vc_addons us-core
    woocommerce-bookings woocommerce-memberships woocommerce-product-addons
    woocommerce-product-bundles woocommerce-subscriptions wordpress-seo-premium wp-all-import-pro
    wp-grid-builder wp-rocket wp-seopress-pro wp-smush-pro wpforms wpml-cms-nav`),
  theme: slugs(`
    avada bb-theme betheme bricks bridge divi dt-the7 enfold extra flatsome genesis houzez impreza
    jannah jnews jupiter jupiterx kalium kallyas listingpro newsmag newspaper porto sahifa salient
    soledad thegem uncode woodmart xstore`),
};

export function isCommercial(kind: 'plugin' | 'theme', slug: string): boolean {
  return COMMERCIAL[kind].has(slug.toLowerCase());
}
