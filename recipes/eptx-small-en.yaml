# The shipped English model, last stage: reworded and mistyped problems. Run eptx-small-en-stage1.yaml to -stage5.yaml first.
# The weights were trained on two processes (docs/training.md), so with 64 problems a step.
start_from: runs/eptx-small-en-stage5/final
config:
  # Calibration keeps the first three, and fits the others from these starting values.
  ranking_weights: {both: 0.2, explanations: 0.75, text: 0.45, negative: -4.0, fractional: -1.5, repeated_candidates: -10.0}
train:
  - {name: pen, weight: 2.0}
  - {name: written-numeric}
  - {name: written-exercises}
  - {name: written-stories}
  - {name: written-homework}
  - {name: generated-numeric, weight: 0.35}
  - {name: written-noun-en, weight: 1.2}
  - {name: written-noun-stories-en, weight: 1.2}
  - {name: written-noun-questions-en, weight: 1.2}
  - {name: generated-noun-en, weight: 0.4}
  - {name: written-declined, weight: 0.8}
dev:
  - {name: pen}
  - {name: written-numeric}
  - {name: written-noun-en}
  - {name: written-declined}
augmentation:
  phase2_rate: 0.45
  swap_rate: 0.3
  blur_rate: 0.15
  cut_rate: 0.03
  rename_rate: 0.7
  renumber_rate: 0.7
  reverse_rate: 0.5
  mistype_rate: 0.35
epochs: 8
batch_size: 32
encoder_learning_rate: 1.4e-4
frozen_layers: 3
int8_products: true
trainer:
  max_steps: 1900
  learning_rate: 4.0e-4
  lr_scheduler_type: warmup_stable_decay
  lr_scheduler_kwargs: {num_decay_steps: 1350, decay_type: linear}
  warmup_steps: 30
  adam_beta2: 0.98
  weight_decay: 0.05
  max_grad_norm: 10.0
  eval_strategy: "no"
  load_best_model_at_end: false
  save_steps: 50
  seed: 6
calibrate: true
save_half: true
output_dir: runs/eptx-small-en
