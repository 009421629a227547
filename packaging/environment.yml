# What quickstart takes from conda-forge where apt cannot serve. It needs no root.
channels: [conda-forge, nodefaults]
dependencies:
  - gxx
  - binutils
  - conda-gcc-specs
  - cmake >=3.25
  - ninja
  - qt6-main >=6.4
  - qt6-charts
  - libgl-devel
  - libegl-devel
  - libopengl-devel
  - fonts-conda-forge
  - eigen >=3.4
  - libhwy
  - cli11 >=2
  - nlohmann_json
  - fmt >=9
  - zlib
  - icu
  - libzip
  - expat
  - freexl
  - libsndfile
  - muparser
  - python
  - pip
