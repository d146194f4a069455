// Optional extras. Every page works without this file.

function offerCopying(root) {
  for (const button of root.querySelectorAll('.copyable button')) {
    const code = button.parentElement.querySelector('code');
    const label = button.textContent;
    // Browsers offer the clipboard only over HTTPS and on this machine.
    button.hidden = !navigator.clipboard;
    button.addEventListener('click', async () => {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = button.dataset.copied;
      setTimeout(() => (button.textContent = label), 2000);
    });
  }
}

// A live page asks for itself again, less and less often, and takes over what has changed.
const FIRST_WAIT_MS = { busy: 1000, idle: 5000 };
const LONGEST_WAIT_MS = { busy: 15000, idle: 60000 };
const main = () => document.querySelector('main.ct-scan');
let timer;

function watch(waitMs) {
  const { live, pace } = main().dataset;
  const delayMs = Math.min(waitMs ?? FIRST_WAIT_MS[pace], LONGEST_WAIT_MS[pace]);
  clearTimeout(timer);
  if (!live || document.hidden) return;
  timer = setTimeout(async () => {
    const hasChanged = await update(live).catch(() => false);
    watch(hasChanged ? undefined : delayMs * 1.5);
  }, delayMs);
}

async function update(url) {
  const answer = await fetch(url, { signal: AbortSignal.timeout(30000) });
  // A link that has expired or been erased is news. A fault on the way is not.
  if (!answer.ok && ![404, 410].includes(answer.status)) return false;
  const page = new DOMParser().parseFromString(await answer.text(), 'text/html');
  const [shown, fresh] = [main(), page.querySelector('main.ct-scan')];
  if (!fresh || fresh.dataset.version === shown.dataset.version) return false;

  // The reader keeps their place: what they unfolded, and the button or link that they were on.
  const placeOf = (part) =>
    `${part.closest('.card')?.querySelector('h2')?.textContent} ${part.textContent}`;
  const unfolded = [...shown.querySelectorAll('details[open] > summary')].map(placeOf);
  const focused = shown.contains(document.activeElement) && placeOf(document.activeElement);
  for (const summary of fresh.querySelectorAll('summary'))
    summary.parentElement.open ||= unfolded.includes(placeOf(summary));
  shown.replaceWith(fresh);
  document.title = page.title;
  offerCopying(fresh);
  [...fresh.querySelectorAll('a, button, summary')]
    .find((part) => placeOf(part) === focused)
    ?.focus({ preventScroll: true });
  return true;
}

offerCopying(document);
if (main()) {
  watch();
  document.addEventListener('visibilitychange', () => watch());
}

// While the form is flooded, a mail costs the browser a few seconds of work (ALTCHA's puzzle).
const puzzled = document.querySelector('.ct-scan form[data-puzzle]');

async function solve({ nonce, salt, cost, keyLength, keyPrefix }) {
  const bytesOf = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
  const method = { name: 'PBKDF2', hash: 'SHA-256', salt: bytesOf(salt), iterations: cost };
  for (let counter = 0; ; counter += 1) {
    const password = bytesOf(nonce + counter.toString(16).padStart(8, '0'));
    const key = await crypto.subtle.importKey('raw', password, 'PBKDF2', false, ['deriveBits']);
    const bytes = new Uint8Array(await crypto.subtle.deriveBits(method, key, keyLength * 8));
    const derivedKey = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
    if (derivedKey.startsWith(keyPrefix)) return { counter, derivedKey };
  }
}

// Browsers offer these functions only over HTTPS and on this machine.
if (puzzled && crypto.subtle) {
  puzzled.addEventListener('submit', async (event) => {
    event.preventDefault();
    const button = puzzled.querySelector('button');
    const label = button.textContent;
    Object.assign(button, { disabled: true, textContent: puzzled.dataset.working });
    const challenge = JSON.parse(puzzled.dataset.puzzle);
    const solution = await solve(challenge.parameters).catch(() => null);
    puzzled.elements.solution.value = JSON.stringify({ challenge, solution });
    // Back shows this page as it was left.
    Object.assign(button, { disabled: false, textContent: label });
    puzzled.submit();
  });
}
