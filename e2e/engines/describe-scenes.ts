import { afterEach, expect } from "vitest";
import { describeEngines } from "../support/engines/describe-engines.js";
import { startScene } from "./scene.js";

/**
 * Declares the same tests for each engine. They get `stage`, which is `startScene` in that engine.
 * A test fails if its pages had an uncaught error, or a turn failed.
 */
export function describeScenes(declare) {
  describeEngines((browser) => {
    const scenes = [];
    afterEach(async () => {
      for (const scene of scenes.splice(0))
        expect(await scene.log("problem").finally(scene.close)).toEqual([]);
    });
    declare(async (steps, settings) => {
      scenes.push(await startScene(browser, steps, settings));
      return scenes.at(-1);
    }, browser);
  });
}
