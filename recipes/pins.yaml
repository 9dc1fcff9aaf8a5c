# Every recipe starts from these. One that departs from an exact pin must say why under `reasons`.
format: 1
packages:
  transformers: 5.10.1
  numpy: "*"
  pip: "*"
