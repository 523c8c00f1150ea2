# Each `description` completes the sentence "KEY must be ..." in an error message.
$schema: https://json-schema.org/draft/2020-12/schema
description: a mapping of settings
type: object
additionalProperties: false
required:
  [run, seeds, seeds_per_job, methods, grid, sweeps, normalise, graph, dtype, convergence, figures]
allOf:
  - properties:
      grid: {required: [alpha, beta]}
      graph: {required: [n_neighbors, weights]}
      convergence: {required: [sweeps, seeds]}
      figures: {required: [dpi, colours]}

$defs:
  name: &name
    description: >-
      a name of at most 64 letters, digits, '_', '-' and '.', which starts with a letter or a digit
    type: string
    pattern: '^[^\W_][\w.-]{0,63}$(?!\n)'
  text: &text
    description: some text
    type: string
    minLength: 1
  path: &path
    <<: *text
    description: a path
  count: &count
    description: a whole number from 1 to 1,000,000
    type: integer
    minimum: 1
    maximum: 1000000
  seeds: &seeds
    <<: *count
    description: a whole number from 1 to 10,000
    maximum: 10000
  names: &names
    description: a list of one or more names
    type: array
    minItems: 1
    items: *name
  axis: &axis
    description: a list of 1 to 100 numbers
    type: array
    minItems: 1
    maxItems: 100
    items:
      description: a number from 0 to 1e15
      type: number
      minimum: 0
      maximum: 1.0e+15
  mapping: &mapping
    description: "a mapping, written {key: value}"
    type: object
  section: &section
    <<: *mapping
    additionalProperties: false
  estimator_parameters: &estimator_parameters
    <<: *mapping
    additionalProperties: {}

  # What a data set may also set for itself.
  settings: &settings
    methods: *names
    grid:
      <<: *section
      properties: {alpha: *axis, beta: *axis}
    sweeps: *count
    normalise:
      description: the name of a scheme, or a mapping from views to schemes
      type: [string, object, "null"]
      additionalProperties: *text
    graph:
      <<: *section
      properties:
        n_neighbors: *count
        weights: {description: binary or heat, enum: [binary, heat]}
        search: {description: "auto, exact or approximate", enum: [auto, exact, approximate]}
    dtype: {description: float32 or float64, enum: [float32, float64]}
    parameters:
      <<: *mapping
      additionalProperties: *estimator_parameters
    convergence:
      <<: *section
      properties: {sweeps: *count, seeds: *seeds}

properties:
  <<: *settings
  run: *names
  seeds: *seeds
  seeds_per_job: *count
  mirror: *path
  published: *path
  figures:
    <<: *section
    properties:
      dpi: {description: a whole number from 30 to 1200, type: integer, minimum: 30, maximum: 1200}
      colours: *text
  selection:
    <<: *section
    properties:
      methods: *names
      fractions:
        <<: *axis
        items:
          description: a fraction above 0 and at most 1
          type: number
          exclusiveMinimum: 0
          maximum: 1
      normalise: *text
      parameters:
        <<: *mapping
        additionalProperties: *estimator_parameters
  variants:
    <<: *mapping
    propertyNames: *name
    additionalProperties:
      <<: *section
      required: [method, parameters]
      properties: {method: *name, title: *text, parameters: *estimator_parameters}
  datasets:
    <<: *mapping
    propertyNames: *name
    additionalProperties:
      <<: *section
      properties:
        <<: *settings
        title: *text
        views:
          description: a mapping from view names to paths, or a list of paths
          type: [object, array]
          minProperties: 1
          minItems: 1
          additionalProperties: *path
          items: *path
        file: *path
        select: {description: a list of view names, type: array, minItems: 1, items: *text}
        layer: *text
        id_column: *text
        header: {description: true or false, type: boolean}
        drop: {description: a list of column names, type: array, items: *text}
        features: {description: a list of column names, type: array, items: *text}
        transpose:
          description: true, false or a list of view names
          type: [boolean, array]
          items: *text
        complete: {description: true or false, type: boolean}
        categories: {description: a list of view or column names, type: array, items: *text}
        missing: {description: a list of codes for empty cells, type: array, items: *text}
        decimal: {description: point or comma, enum: [point, comma]}
        labels: *text
        samples: *path
        batch: *text
        survival:
          description: "two columns of the sample sheet, written [time, event]"
          type: array
          minItems: 2
          maxItems: 2
          items: *text
        weights:
          description: a mapping from view names to weights
          type: object
          additionalProperties: {description: a number of at least 0, type: number, minimum: 0}
        n_clusters:
          description: a whole number of at least 2, or auto
          type: [integer, string]
          minimum: 2
          pattern: ^auto$
        download:
          <<: *mapping
          propertyNames: *name
          additionalProperties:
            <<: *section
            required: [url, checksum]
            properties:
              url: {description: an http or https address, type: string, pattern: "^https?://"}
              checksum:
                description: "sha256: and 64 hex digits, or git-blob: and 40, in lower case"
                type: string
                pattern: ^(sha256:[0-9a-f]{64}|git-blob:[0-9a-f]{40})$
