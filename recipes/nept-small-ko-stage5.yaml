# The shipped Korean model, fifth stage.
start_from: runs/nept-small-ko-stage4/final
config:
  ranking_weights: {text: 1.0, repeated_candidates: -10.0}
train:
  - {name: written-drills-ko, weight: 3.0}
  - {name: written-quiz-ko, weight: 1.3}
  - {name: written-workbook-ko, weight: 1.2}
  - {name: written-noun-ko, weight: 1.2}
  - {name: generated-noun-ko, weight: 0.25}
dev:
  - {name: written-quiz-ko}
  - {name: written-noun-ko}
epochs: 1
batch_size: 24
encoder_learning_rate: 1.3e-4
frozen_layers: 2
int8_products: true
trainer:
  learning_rate: 4.0e-4
  warmup_steps: 20
  adam_beta2: 0.98
  weight_decay: 0.01
  max_grad_norm: 10.0
  eval_strategy: "no"
  load_best_model_at_end: false
  save_steps: 100
  seed: 5
calibrate: true
save_half: true
output_dir: runs/nept-small-ko-stage5
