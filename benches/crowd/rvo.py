"""Reads a scene as JSON, runs it in RVO2 and prints what happened.

Only RVO2's own step is timed, and not the Python that aims each agent at its goal.
"""

import json
import math
import sys
import time

import pyrvo  # type: ignore[import-not-found]

from .scenes import RADIUS, SPEED, TICK

NEIGHBOURS = 10
RANGE = 5.0
HORIZON = 2.0


def main() -> None:
    """Runs the scene."""
    scene = json.load(sys.stdin)
    crowd = pyrvo.RVOSimulator(TICK, RANGE, NEIGHBOURS, HORIZON, HORIZON, RADIUS, SPEED)
    agents = [(crowd.add_agent(tuple(start)), goal) for start, goal in scene["walkers"]]
    seconds, frames = 0.0, []
    for _ in range(scene["steps"]):
        for agent, (x, z) in agents:
            at = crowd.get_agent_position(agent)
            scale = SPEED / max(math.hypot(x - at.x, z - at.y), SPEED * TICK)
            crowd.set_agent_pref_velocity(agent, ((x - at.x) * scale, (z - at.y) * scale))
        start = time.process_time()
        crowd.do_step()
        seconds += time.process_time() - start
        if scene["record"]:
            frames.append([crowd.get_agent_position(agent).to_tuple() for agent, _ in agents])
    json.dump({"step_seconds": seconds, "frames": frames}, sys.stdout)


if __name__ == "__main__":
    main()
