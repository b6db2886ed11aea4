# The shipped English model, first stage: a constant learning rate.
architecture: eptx
backbone: intfloat/e5-small-v2
encoder_config: {hidden_dropout_prob: 0.0, attention_probs_dropout_prob: 0.0}
config:
  language: en
  noun_operators: true
  learn_to_decline: true
  pack_sequences: true
  fusion: late
  quantity_layers: 1
  explanation_prompt: vector
  explanation_layers: 2
  decoder_layers: 2
  share_decoder_layers: false
  attention_size: 256
  attention_heads: 4
  feedforward_size: 768
  pointer_size: 128
  pre_norm: true
  sequential_operands: true
  decoder_dropout: 0.05
  text_loss_weight: 1.0
  explanations_loss_weight: 0.5
  phrase_loss_weight: 0.3
  max_explanation_tokens: 32
  explanation_beams: 1
  block_stutter: true
  distinct_explanations: true
  draft_first: true
  program_beams: 6
  beam_margin: 9.0
  ranking_weights: {both: 1.0, text: 1.0, explanations: 0.3, negative: -4.0, fractional: -1.0, repeated_candidates: -10.0}
processor: {number_template: "{phrase} is {value}."}
explanation_vocabulary_size: 900
train:
  - {name: pen, weight: 1.5}
  - {name: written-numeric}
  - {name: generated-numeric, weight: 0.6}
  - {name: written-noun-en}
  - {name: generated-noun-en, weight: 0.6}
  - {name: written-declined}
dev:
  - {name: pen}
  - {name: written-noun-en, limit: 50}
augmentation: {phase2_rate: 0.4, swap_rate: 0.15, blur_rate: 0.15, cut_rate: 0.04}
epochs: 2.5
batch_size: 16
encoder_learning_rate: 2.0e-4
frozen_layers: 3
trainer:
  learning_rate: 6.0e-4
  lr_scheduler_type: constant_with_warmup
  warmup_steps: 120
  adam_beta2: 0.98
  weight_decay: 0.01
  max_grad_norm: 10.0
  eval_steps: 400
  save_steps: 100
  load_best_model_at_end: false
  max_steps: 1100
  seed: 1
output_dir: runs/eptx-small-en-stage1
