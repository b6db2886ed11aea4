# The shipped English model, fifth stage: more written problems.
start_from: runs/eptx-small-en-stage4/final
config:
  # Calibration keeps the first three, and fits the others from these starting values.
  ranking_weights: {both: 0.2, explanations: 0.75, text: 0.45, negative: -4.0, fractional: -1.5, repeated_candidates: -10.0}
train:
  - {name: pen, weight: 3.4}
  - {name: written-numeric, weight: 2.4}
  - {name: written-exercises, weight: 3.6}
  - {name: written-stories, weight: 2.6}
  - {name: written-homework, weight: 2.6}
  - {name: generated-numeric, weight: 0.9}
  - {name: written-noun-en, weight: 2.4}
  - {name: written-noun-stories-en, weight: 2.2}
  - {name: written-noun-questions-en, weight: 3.6}
  - {name: generated-noun-en, weight: 1.0}
  - {name: written-declined, weight: 2.4}
dev:
  - {name: pen}
  - {name: written-numeric}
  - {name: written-noun-en}
  - {name: written-declined}
augmentation: {phase2_rate: 0.45, swap_rate: 0.3, blur_rate: 0.15, cut_rate: 0.025}
epochs: 1
batch_size: 32
encoder_learning_rate: 1.8e-4
frozen_layers: 3
int8_products: true
trainer:
  learning_rate: 5.0e-4
  lr_scheduler_type: linear
  warmup_steps: 15
  adam_beta2: 0.98
  weight_decay: 0.01
  max_grad_norm: 10.0
  eval_strategy: "no"
  load_best_model_at_end: false
  save_steps: 50
  seed: 5
calibrate: true
save_half: true
output_dir: runs/eptx-small-en-stage5
