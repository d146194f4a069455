import { print } from '../../../runtime/terminal';
import { poText } from '../../platform/language/po';
import { templateEntries } from '../../platform/language/template';

export function printWording(): void {
  print(poText({}, templateEntries()).trimEnd());
}
