# conda env create -f environment.yml && conda activate nncourse && nncourse start
#
# The libraries' version ranges are stated once, in pyproject.toml. The last step holds what
# conda installed to those ranges, and adds nbgrader and the other libraries from PyPI.
name: nncourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipywidgets
  - jupyterlab
  - matplotlib-base
  - nbval
  - numpy
  - pip
  - pip:
      - --editable .
