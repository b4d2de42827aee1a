# conda env create -f environment.yml && conda activate mrcourse && mrcourse start
name: mrcourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - jupyterlab>=4.2,<5
  - notebook  # nbgrader needs it, and from pip it would replace the JupyterLab above
  - pandas>=2.2,<4
  - pyarrow>=18,<28
  - matplotlib-base>=3.9,<4
  - pip
  - pip:
      - nbgrader>=0.9.6,<0.10
      - nbval>=0.11,<0.12
      - -e .
