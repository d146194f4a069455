#!/usr/bin/env node
import { loadBundle } from './bundle';

loadBundle().exports.run();
