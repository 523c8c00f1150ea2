# The registry: data sets that `run:` knows by name. An entry is a `datasets:` entry
# (see README.md). Where it has `download:`, its views and labels name the downloaded files.

# Multiple Features (Duin), CC BY 4.0: 2,000 handwritten digits. Shipped in data/mfeat.
mfeat:
  title: Multiple Features
  views:
    pix: data/mfeat/pix.csv.gz
    fac: data/mfeat/fac.csv.gz
    fou: data/mfeat/fou.csv.gz
    kar: data/mfeat/kar.csv.gz
    zer: data/mfeat/zer.csv.gz
  labels: data/mfeat/labels.csv

# SensIT Vehicle (Duarte and Hu): a sample of 300 recordings, not known to be the paper's.
sensit:
  title: SensIT Vehicle
  file: sensIT300.mat
  n_clusters: 3
  normalise: range
  download:
    sensIT300.mat:
      url: https://raw.githubusercontent.com/Liuzhenjiao123/multiview-data-sets/b435671847cbbb09830664c357d6e1c8a4d402cb/sensIT300.mat
      checksum: sha256:23496f83fce6b43f6a424b8643761c5d159d1f6a6c32d6f0c78098d655776c31

# 3Sources (Greene and Cunningham), for non-commercial research only: the 169 stories that
# all three outlets reported.
3sources:
  title: 3Sources
  views:
    bbc: 3sources_bbc.mtx
    guardian: 3sources_guardian.mtx
    reuters: 3sources_reuters.mtx
  labels: 3sources.disjoint.clist
  complete: true
  sweeps: 50
  download:
    3sources.disjoint.clist:
      url: https://raw.githubusercontent.com/CuberMessenger/MultiViewDensityPeak/18ce0c0f6766531d6cad8ee57f2d6770dfa2c903/Datasets/3sources/3sources.disjoint.clist
      checksum: sha256:bf9ba4aa013f16d254c2368f601e98d101a45756d16004c7bd90aae43c5a4d77
    3sources_bbc.mtx:
      url: https://raw.githubusercontent.com/CuberMessenger/MultiViewDensityPeak/18ce0c0f6766531d6cad8ee57f2d6770dfa2c903/Datasets/3sources/3sources_bbc.mtx
      checksum: sha256:1a5c78fbf34b885769c55b965c75cf60c83ff26f8822f6684e0a592a7b99b918
    3sources_bbc.docs:
      url: https://raw.githubusercontent.com/CuberMessenger/MultiViewDensityPeak/18ce0c0f6766531d6cad8ee57f2d6770dfa2c903/Datasets/3sources/3sources_bbc.docs
      checksum: sha256:4a1090ea173194d35cc8c3e3372e047bed7f3efb5ef3146e9f8563cea1222f87
    3sources_bbc.terms:
      url: https://raw.githubusercontent.com/CuberMessenger/MultiViewDensityPeak/18ce0c0f6766531d6cad8ee57f2d6770dfa2c903/Datasets/3sources/3sources_bbc.terms
      checksum: sha256:08b56df9a41e4f102712c79d5278112947e46809b0923906f259ff2f01dd778b
    3sources_guardian.mtx:
      url: https://raw.githubusercontent.com/CuberMessenger/MultiViewDensityPeak/18ce0c0f6766531d6cad8ee57f2d6770dfa2c903/Datasets/3sources/3sources_guardian.mtx
      checksum: sha256:4d116076e905919727e494833c36cf42a81caca2937b3ae23a49de1c7dc1b56a
    3sources_guardian.docs:
      url: https://raw.githubusercontent.com/CuberMessenger/MultiViewDensityPeak/18ce0c0f6766531d6cad8ee57f2d6770dfa2c903/Datasets/3sources/3sources_guardian.docs
      checksum: sha256:b7c4dd740e85d3ffd02c8d3a45af40894de31cfd83dd52c2723543915acc1343
    3sources_guardian.terms:
      url: https://raw.githubusercontent.com/CuberMessenger/MultiViewDensityPeak/18ce0c0f6766531d6cad8ee57f2d6770dfa2c903/Datasets/3sources/3sources_guardian.terms
      checksum: sha256:ea903a64e56b71e7003d872a2ea526b9da7669ac57217dc104cb4e2f9998172f
    3sources_reuters.mtx:
      url: https://raw.githubusercontent.com/CuberMessenger/MultiViewDensityPeak/18ce0c0f6766531d6cad8ee57f2d6770dfa2c903/Datasets/3sources/3sources_reuters.mtx
      checksum: sha256:88e128379e62223023781b8c1ab1268d1841b9f91ea959fbe2231602a950285e
    3sources_reuters.docs:
      url: https://raw.githubusercontent.com/CuberMessenger/MultiViewDensityPeak/18ce0c0f6766531d6cad8ee57f2d6770dfa2c903/Datasets/3sources/3sources_reuters.docs
      checksum: sha256:30fafd04987ccd2625e541587c4e01f9f36c35e438f01cb105fd04b891cc50eb
    3sources_reuters.terms:
      url: https://raw.githubusercontent.com/CuberMessenger/MultiViewDensityPeak/18ce0c0f6766531d6cad8ee57f2d6770dfa2c903/Datasets/3sources/3sources_reuters.terms
      checksum: sha256:90d76e7bdf961f13d0dbf066a201bc8d9006b1e02ea49e0fc7514ec552287a25

# Amsterdam Library of Object Images: 10,800 images of 100 objects, where the paper has 11,040.
# The views are the two colour histograms. This entry follows descriptions of the file, and has
# not been run on the file itself.
aloi:
  title: ALOI
  file: ALOI_100.mat
  select: ["fea[3]", "fea[4]"]
  labels: gt
  download:
    ALOI_100.mat:
      url: https://raw.githubusercontent.com/youweiliang/Multi-view_Graph_Learning/0920aa38676fd7b6953a6de1632d8e508bb3bbcd/data/ALOI_100.mat
      checksum: git-blob:e582b4f44e1e33c6acd1d9de0dd902917246bc27

# 1,079 images of ten ALOI objects. Its scores cannot be compared with the paper's ALOI.
aloi10:
  title: ALOI, ten objects
  file: ALOI10.mat
  select: ["X[1]", "X[2]"]
  n_clusters: 10
  download:
    ALOI10.mat:
      url: https://raw.githubusercontent.com/AllminerLab/Code-for-UIMC-master/c6b06be146850db6b56ee713e0359e6aa73175a6/data/ALOI.mat
      checksum: sha256:1f5e540e0a83a6548cd9a25d99f619189861f737dd60bcbdfffbca9b69b964f1
