format: 1
extends: strix-halo
description: Radeon RX 5000 to 9000 and Ryzen graphics on Windows, ROCm 10.0
hardware:
  archs: [gfx1010, gfx1011, gfx1012, gfx1030, gfx1031, gfx1032, gfx1033, gfx1034, gfx1035, gfx1036,
          gfx1100, gfx1101, gfx1102, gfx1103, gfx1150, gfx1152, gfx1153, gfx1200, gfx1201]
  priority: 80
