# The tool's own environment, for those who keep their tools in conda. torch goes into the environments that it makes.
#   conda env create -f environment.yml && conda activate torchrig && torchrig
name: torchrig
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11,<3.13
  - pip
  - pip:
      - .
