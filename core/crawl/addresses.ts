/** An address to read, and the page or sitemap that named it first. */
export interface Lead {
  url: URL;
  foundOn: string;
}

/** Real addresses are far shorter, and every one that is asked for is stored. */
const MAX_ADDRESS_LENGTH = 500;

/** Words that make a request change something. A harmless page that has one is only left unread. */
const ACTING_WORDS = [
  '(log|sign) ?(out|off)|deconnexion|deconnecter|abmeld\\w*|ausloggen|uitloggen|afmelden|salir|sair|cerrar sesion|esci|wyloguj',
  '(add|move) ?(to )?(cart|basket|bag|wishlist|compare|favou?rites?)|addto\\w+|in den warenkorb|ajouter|buy ?now|reorder',
  '(cart|basket|bag|wishlist|compare|checkout|panier|warenkorb) (add|change|update|empty)',
  'delete|remove|destroy|trash|purge|flush|clear|reset|cancel|revoke|supprimer|loe?schen|entfernen|eliminar|verwijder\\w*',
  'un ?subscribe|unsub|opt ?(in|out)|desinscri\\w+|desabonn\\w+|abbestellen|austragen|uitschrijven',
  '(de)?activate|confirm|verify|approve|accept|decline|reject|toggle|(up|down)?vote|unlike|(un)?follow',
  'cron|nonce|wpnonce|token|csrf',
];
const ACTS = new RegExp(
  `logout|signout|unsubscribe|addtocart|(?<![a-z])(?:${ACTING_WORDS.join('|')})(?![a-z])`,
);

/** Sign-ins, back offices, interfaces for programs, and links that count a click or lay a trap. */
const NOT_FOR_VISITORS =
  /\/(wp-(admin|json|login\.php|signup\.php|comments-post\.php)|xmlrpc\.php|admin(istrator)?|typo3|cgi-bin|cdn-cgi|api|ajax|oauth2?|auth|sso|feed|trackback|go|out|click|redirect|like|add|edit|buy|discount|download|(cart|basket)\/[^/]+|blackhole|honeypot|(install|setup|update|upgrade)\.php)(\/|$)|\/\./;
const PAGE_ENDING = /(\.([sx]?html?|php\d?|aspx?|jsp|cfm)|\/[^./]*|\.[^./]{6,}|\.\d+)$/;
const SCRIPT_ENDING = /\.m?js$/i;
/** A program answers these, whatever they end in. */
const NO_STATIC_FILE = /\.(php\d?|as[hp]x?|jsp|cgi)\/|\/cart\/|;/i;

/** As a server reads it, which decodes before it routes. */
function spelledOut(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // Older sites write their addresses in Latin-1.
    return text.replace(/%([\da-f]{2})/gi, (_escape, hex: string) =>
      String.fromCharCode(parseInt(hex, 16)),
    );
  }
}

function hasActingWord(text: string): boolean {
  const words = spelledOut(text)
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ');
  return ACTS.test(words);
}

/** Whether asking for it might do more than show something. */
export function seemsToAct({ pathname, search }: URL): boolean {
  return (
    hasActingWord(pathname + search) || NOT_FOR_VISITORS.test(spelledOut(pathname).toLowerCase())
  );
}

function isPlainAddress(url: URL): boolean {
  // `search` hides a question mark with nothing after it, and some servers take `;` for one.
  return !/[?;]/.test(url.href) && url.href.length <= MAX_ADDRESS_LENGTH;
}

export function isPageAddress(url: URL): boolean {
  return isPlainAddress(url) && PAGE_ENDING.test(url.pathname.toLowerCase()) && !seemsToAct(url);
}

/** A static file does nothing, whatever it is called: a shop's script is named `add-to-cart.js`. */
export function isScriptAddress(url: URL): boolean {
  if (!SCRIPT_ENDING.test(url.pathname) || NO_STATIC_FILE.test(spelledOut(url.pathname)))
    return isPlainAddress(url) && !seemsToAct(url);
  return url.href.length <= MAX_ADDRESS_LENGTH && !hasActingWord(url.search);
}

export function isSitemapAddress(url: URL): boolean {
  return isPlainAddress(url) && !seemsToAct(url);
}

export function isVersionFileAddress(url: URL): boolean {
  return isPlainAddress(url) && /\/(readme\.txt|style\.css)$/i.test(url.pathname);
}

/** The signed hosts, as one scan addresses them. */
export class Scope {
  /** `home` is where the homepage was read. */
  constructor(
    private readonly hosts: readonly string[],
    private readonly home: URL,
  ) {}

  /** Null for an address elsewhere. Like a browser, we try HTTPS for a link that is still plain. */
  own(url: URL | null): URL | null {
    if (url === null || !/^https?:$/.test(url.protocol) || !this.hosts.includes(url.host))
      return null;
    if (url.username !== '' || url.password !== '') return null;
    const own = new URL(url);
    own.hash = '';
    if (this.home.protocol === 'https:') own.protocol = 'https:';
    return own;
  }

  leadsTo(addresses: readonly string[], foundOn: string): Lead[] {
    return addresses.flatMap((address) => {
      const url = this.own(URL.parse(address, foundOn));
      return url === null ? [] : { url, foundOn };
    });
  }
}
