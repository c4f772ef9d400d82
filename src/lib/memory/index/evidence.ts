// How much a prompt says about a subject. Unlike a rank, this does not depend on what else matches, so text that nobody
// asked for can be held to a fixed bar. Most prompts only steer the work in hand, and their few words match by chance.
import { sum } from '../../base/values.js';
import type { Concept, Query } from './query.js';

const VAGUE_WORTH = 0.1;
const IMPLIED_SHARE = 0.45;
/** A prompt's substance is the worth of the words that it says. Between these two, its matches count in full. */
const SUBSTANCE = { least: 2.5, most: 4 };
/** A few words can state a task, unless they lean on what was said before. */
const THINNESS_EFFECT = { alone: 0.35, leaning: 1.6 };
const LENGTH_EFFECT = 0.85;
/** Rarity is measured among at least this many texts, since in two or three any word is rare. */
const LEAST_TEXTS = 8;

interface Circumstances {
  isFollowUp: boolean;
  /** The prompt says the very name of what it matches, which even two words can do. */
  namesSubject?: boolean;
}

/** Near 1 for a rare word, a quarter for a common one, and more for a word that the prompt repeats. */
export function worthOf({ weight, impliedBy, isVague, mentions = 1 }: Concept): number {
  if (impliedBy) return weight * IMPLIED_SHARE;
  return (isVague ? VAGUE_WORTH : weight ** 2) * Math.sqrt(mentions);
}

/** What a prompt's matches are divided by: a thin prompt has no subject of its own, and a long one touches on many. */
export function dilutionOf({ concepts, pointsBack }: Query, { isFollowUp, namesSubject }: Circumstances): number {
  const substance = sum(concepts, (concept) => (concept.impliedBy ? 0 : worthOf(concept)));
  const thinness = namesSubject ? 0 : Math.max(0, SUBSTANCE.least - substance);
  const effect = isFollowUp || pointsBack ? THINNESS_EFFECT.leaning : THINNESS_EFFECT.alone;
  return (1 + effect * thinness) * Math.max(1, substance / SUBSTANCE.most) ** LENGTH_EFFECT;
}

/** 1 for a word that one text holds, and near 0 for one that all do. */
export function exclusivenessOf(holders: number, texts: number): number {
  const among = Math.max(texts, LEAST_TEXTS);
  const rarityOf = (count: number): number => Math.log(1 + (among - count + 0.5) / (count + 0.5));
  return rarityOf(holders) / rarityOf(1);
}
