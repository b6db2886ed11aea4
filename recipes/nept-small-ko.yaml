# The Korean model, from its backbone. It never sees a Noun-MWP problem.
architecture: nept
backbone: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
encoder_config: {hidden_dropout_prob: 0.0, attention_probs_dropout_prob: 0.0}
# Hangul, single characters, numbers below 100 and units.
keep_tokens: '▁?(?:[가-힣]+|[!-~×÷°℃²³·…‘’“”㉠-㉭①-⑩ᄀ-ᄒ]|[0-9]{2}|0{3}|10{2,3}|[kcm][mgl]|mL|\([가-힣]\))?'
config:
  as_published: false
  language: ko
  pack_sequences: true
  query_loss_weight: 6.0
  decoder_layers: 2
  share_decoder_layers: false
  attention_size: 256
  attention_heads: 4
  feedforward_size: 512
  pointer_size: 128
  pre_norm: true
  sequential_operands: true
  decoder_dropout: 0.05
  program_beams: 6
  beam_margin: 9.0
  ranking_weights: {text: 1.0, undecided: -1.0, skipped_numbers: 0.0, repeated_candidates: -10.0}
train:
  - {name: written-drills-ko}
  - {name: written-quiz-ko, weight: 1.3}
  - {name: written-workbook-ko, weight: 1.3}
  - {name: written-noun-ko, weight: 1.3}
  - {name: generated-noun-ko, weight: 0.35}
dev: [{name: written-quiz-ko}, {name: written-noun-ko}]
augmentation: {rename_rate: 0.65, renumber_rate: 0.8, reverse_rate: 0.5, restyle_rate: 0.8}
epochs: 20
batch_size: 24
encoder_learning_rate: 1.8e-4
frozen_layers: 2
trainer:
  learning_rate: 5.0e-4
  warmup_steps: 100
  adam_beta2: 0.98
  weight_decay: 0.05
  max_grad_norm: 10.0
  load_best_model_at_end: false
  save_steps: 200
  seed: 1
calibrate: true
save_half: true
output_dir: runs/nept-small-ko
