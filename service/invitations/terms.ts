import { type Frequency, STANDING } from '../../plugin/contract/standing';

const SPELLINGS: Record<Frequency, RegExp> = {
  daily: /^(daily|((every|each|per|once a|once per|1) )?day)$/,
  weekly: /^(weekly|((every|each|per|once a|once per|1) )?week|(every )?7 days)$/,
  monthly: /^(monthly|((every|each|per|once a|once per|1) )?month|(every )?30 days)$/,
};

const plain = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ').trim();

export function parseFrequency(text: string): Frequency | undefined {
  return (Object.keys(SPELLINGS) as Frequency[]).find((each) => SPELLINGS[each].test(plain(text)));
}

/** Spreadsheets write 6 as 6.0 or 6,00 too. */
export function parseMonths(text: string): number | undefined {
  if (/^((1|one|a) ?)?(year|yr|y)$/.test(plain(text))) return 12;
  const months = Number(/^\+?(\d+)([.,]0{1,2})? ?(months?|mos?|m)?$/.exec(plain(text))?.[1]);
  return months >= 1 && months <= STANDING.maxMonths ? months : undefined;
}
