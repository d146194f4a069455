import { parse } from 'tldts';

const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

/** These give their customers a name under their own, and the Public Suffix List does not say so. */
const UNLISTED_PLATFORMS = words(`
  000webhostapp.com bandcamp.com beehiiv.com bigcartel.com business.site canva.site cargo.site
  clickfunnels.com cloudwaysapps.com company.site deviantart.com e-monsite.com ecwid.com fc2.com
  flywheelsites.com format.com free.fr gamma.site ghost.io godaddysites.com gumroad.com home.blog
  hostingersite.com hs-sites.com hubspotpagebuilder.com instawp.xyz ionos.space itch.io jimdo.com
  jimdofree.com jimdosite.com jouwweb.nl kinsta.app kinsta.cloud libsyn.com livejournal.com
  mailchimpsites.com medium.com mitiendanube.com mobirisesite.com mozellosite.com
  multiscreensite.com mybigcommerce.com mybluehost.me myclickfunnels.com myftpupload.com
  mykajabi.com mypixieset.com myportfolio.com myshopline.com myshoptet.com mystrikingly.com
  myvolusion.com neocities.org nxcli.io odoo.com onrocket.site over-blog.com pixieset.com pixnet.net
  sg-host.com shoplightspeed.com showit.site site123.me smugmug.com squarespace.com storenvy.com
  stores.jp strikingly.com substack.com sumupstore.com systeme.io teachable.com thebase.in
  thinkific.com tilda.ws tumblr.com typepad.com ucoz.com ucraft.site ueniweb.com webador.com
  webnode.com webnode.com.br webnode.cz webnode.es webnode.fr webnode.hu webnode.it webnode.nl
  webnode.page webnode.sk webshopapp.com weebly.com weeblysite.com wix.com wordpress.com
  wpcomstaging.com wpengine.com zenfolio.com zohosites.com zyrosite.com
`);

/** The list has these among the platforms, but a name under them is a domain with its own DNS. */
const PRIVATE_REGISTRIES = words(`
  br.com cn.com co.com de.com eu.com gr.com it.com jpn.com mex.com ru.com sa.com uk.com us.com
  za.com gb.net hu.net in.net jp.net se.net uk.net ae.org eu.org us.org com.de com.se co.nl co.no
  co.ca com.ru net.ru org.ru msk.ru spb.ru biz.ua co.ua pp.ua priv.at
`);

/** The registered domain that a host is under, and whether that is a platform's and not the site's. */
export function registeredDomainOf(host: string): { name: string; isPlatform: boolean } {
  const own = parse(host, { allowPrivateDomains: true });
  if (own.domain !== null && PRIVATE_REGISTRIES.has(own.publicSuffix ?? ''))
    return { name: own.domain, isPlatform: false };
  const name = parse(host).domain ?? host;
  const isTenant = host !== name && host !== `www.${name}`;
  return { name, isPlatform: isTenant && (own.isPrivate === true || UNLISTED_PLATFORMS.has(name)) };
}
