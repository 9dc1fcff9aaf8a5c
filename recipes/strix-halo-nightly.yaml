format: 1
extends: strix-halo
description: Strix Halo on Windows, AMD's newest complete nightly
hardware:
  priority: 0
vendor:
  channel: nightly
