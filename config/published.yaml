# What Zhao et al. (2020), doi:10.1109/TNNLS.2020.2984810, report, in the order of their figures'
# panels: the table's number, CoUFC's alpha and beta, and each score as [mean, standard deviation].

sensit:
  table: II
  point: {alpha: 10, beta: 1}
  scores:
    bsnmf:     {nmi: [0.008, 0.005], purity: [0.380, 0.012], acc: [0.379, 0.013]}
    concatnmf: {nmi: [0.018, 0.009], purity: [0.413, 0.007], acc: [0.407, 0.007]}
    multinmf:  {nmi: [0.035, 0.023], purity: [0.435, 0.045], acc: [0.424, 0.049]}
    multignmf: {nmi: [0.064, 0.016], purity: [0.483, 0.017], acc: [0.473, 0.023]}
    clfl:      {nmi: [0.032, 0.022], purity: [0.422, 0.035], acc: [0.417, 0.038]}
    mmnmf:     {nmi: [0.086, 0.023], purity: [0.550, 0.029], acc: [0.548, 0.027]}
    umcfl:     {nmi: [0.075, 0.027], purity: [0.467, 0.033], acc: [0.461, 0.038]}
    admfl:     {nmi: [0.098, 0.002], purity: [0.523, 0.003], acc: [0.525, 0.002]}
    coufc:     {nmi: [0.255, 0.020], purity: [0.645, 0.023], acc: [0.630, 0.024]}

mfeat:
  table: IV
  point: {alpha: 1, beta: 0.01}
  scores:
    bsnmf:     {nmi: [0.663, 0.037], purity: [0.724, 0.046], acc: [0.704, 0.056]}
    concatnmf: {nmi: [0.692, 0.021], purity: [0.744, 0.039], acc: [0.735, 0.050]}
    multinmf:  {nmi: [0.789, 0.030], purity: [0.776, 0.034], acc: [0.747, 0.051]}
    multignmf: {nmi: [0.722, 0.030], purity: [0.749, 0.039], acc: [0.731, 0.049]}
    clfl:      {nmi: [0.837, 0.023], purity: [0.828, 0.028], acc: [0.804, 0.026]}
    mmnmf:     {nmi: [0.783, 0.042], purity: [0.816, 0.034], acc: [0.810, 0.047]}
    umcfl:     {nmi: [0.848, 0.012], purity: [0.842, 0.006], acc: [0.822, 0.011]}
    admfl:     {nmi: [0.871, 0.003], purity: [0.847, 0.016], acc: [0.844, 0.021]}
    coufc:     {nmi: [0.855, 0.009], purity: [0.850, 0.009], acc: [0.844, 0.020]}

aloi:
  table: V
  point: {alpha: 100, beta: 1}
  scores:
    bsnmf:     {nmi: [0.494, 0.009], purity: [0.382, 0.009], acc: [0.309, 0.010]}
    concatnmf: {nmi: [0.659, 0.008], purity: [0.504, 0.010], acc: [0.447, 0.011]}
    multinmf:  {nmi: [0.717, 0.009], purity: [0.574, 0.017], acc: [0.504, 0.017]}
    multignmf: {nmi: [0.757, 0.008], purity: [0.594, 0.021], acc: [0.549, 0.019]}
    clfl:      {nmi: [0.764, 0.007], purity: [0.603, 0.011], acc: [0.587, 0.013]}
    mmnmf:     {nmi: [0.789, 0.008], purity: [0.586, 0.016], acc: [0.556, 0.020]}
    umcfl:     {nmi: [0.754, 0.004], purity: [0.598, 0.003], acc: [0.560, 0.007]}
    admfl:     {nmi: [0.772, 0.004], purity: [0.626, 0.009], acc: [0.594, 0.014]}
    coufc:     {nmi: [0.791, 0.003], purity: [0.653, 0.012], acc: [0.618, 0.017]}

3sources:
  table: III
  point: {alpha: 100000, beta: 10}
  scores:
    bsnmf:     {nmi: [0.503, 0.019], purity: [0.513, 0.025], acc: [0.502, 0.029]}
    concatnmf: {nmi: [0.560, 0.063], purity: [0.575, 0.082], acc: [0.554, 0.099]}
    multinmf:  {nmi: [0.481, 0.030], purity: [0.503, 0.045], acc: [0.478, 0.043]}
    multignmf: {nmi: [0.609, 0.047], purity: [0.646, 0.075], acc: [0.634, 0.077]}
    clfl:      {nmi: [0.441, 0.032], purity: [0.639, 0.036], acc: [0.645, 0.040]}
    mmnmf:     {nmi: [0.657, 0.023], purity: [0.644, 0.047], acc: [0.633, 0.041]}
    umcfl:     {nmi: [0.559, 0.016], purity: [0.551, 0.007], acc: [0.535, 0.008]}
    admfl:     {nmi: [0.513, 0.021], purity: [0.707, 0.012], acc: [0.563, 0.017]}
    coufc:     {nmi: [0.586, 0.037], purity: [0.718, 0.036], acc: [0.692, 0.030]}
