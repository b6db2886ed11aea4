# The shipped Korean model, fourth stage.
start_from: runs/nept-small-ko-stage3/final
train:
  - {name: written-quiz-ko}
  - {name: written-workbook-ko, weight: 0.7}
  - {name: written-noun-ko, weight: 0.6}
  - {name: generated-noun-ko, weight: 0.08}
dev:
  - {name: written-quiz-ko}
  - {name: written-noun-ko}
epochs: 6
batch_size: 24
encoder_learning_rate: 1.8e-4
frozen_layers: 1
int8_products: true
trainer:
  learning_rate: 5.0e-4
  warmup_steps: 30
  adam_beta2: 0.98
  weight_decay: 0.01
  max_grad_norm: 10.0
  eval_steps: 0.34
  save_steps: 50
  load_best_model_at_end: false
  seed: 4
calibrate: true
save_half: true
output_dir: runs/nept-small-ko-stage4
